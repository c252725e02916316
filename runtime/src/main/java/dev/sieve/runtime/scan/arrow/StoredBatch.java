package dev.sieve.runtime.scan.arrow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.types.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A record batch in a file. Arrow's {@code VectorLoader} would load and decompress all of its
 * columns, so this finds the buffers of one.
 */
final class StoredBatch {
  private static final String LEGACY_COMPRESSION = "ARROW:experimental_compression";

  private static final int HEADER_OBJECTS = 320;

  private final RecordBatch header;
  private final long bodyOffset;
  private final long bodyLength;
  private final @Nullable Decompressor decompressor;

  /** The first node, buffer and view of each column, and then the totals. */
  private final int[] nodes;

  private final int[] buffers;
  private final int[] views;
  private final boolean unionsHaveValidity;

  /** Checks the header against the fields, which are as the schema's message has them. */
  StoredBatch(
      Message message, RecordBatch header, long bodyOffset, List<Field> fields, Origin origin) {
    this.header = header;
    this.bodyOffset = bodyOffset;
    this.bodyLength = message.bodyLength();
    this.decompressor =
        header.compression() == null
            ? legacyDecompressor(message, origin)
            : decompressor(header.compression(), origin);
    this.nodes = new int[fields.size() + 1];
    this.buffers = new int[fields.size() + 1];
    this.views = new int[fields.size() + 1];
    // Before Arrow 1.0, a union had validity bits.
    this.unionsHaveValidity = message.version() < MetadataVersion.V5;
    Tally tally = new Tally(0);
    for (int i = 0; i < fields.size(); i++) {
      tally.add(fields.get(i));
      nodes[i + 1] = tally.nodeCount;
      buffers[i + 1] = tally.bufferCount;
      views[i + 1] = tally.viewCount;
    }
    if (header.length() < 0
        || header.buffersLength() > header.getByteBuffer().capacity()
        || tally.nodeCount != header.nodesLength()
        || tally.bufferCount != header.buffersLength()
        || IntStream.range(0, fields.size())
            .anyMatch(i -> header.nodes(nodes[i]).length() != header.length())) {
      throw origin.error("a record batch does not match the schema");
    }
  }

  long rows() {
    return header.length();
  }

  long bytes() {
    return bodyLength;
  }

  boolean isCompressed() {
    return decompressor != null;
  }

  /** About the heap that this takes. */
  long headerBytes() {
    return header.getByteBuffer().capacity() + 12L * nodes.length + HEADER_OBJECTS;
  }

  /** The bytes of a column's buffers once they are decompressed. */
  long plainBytes(int column, Region file, Origin origin) {
    return guarded(
        file,
        origin,
        () ->
            IntStream.range(buffers[column], buffers[column + 1])
                .mapToLong(i -> Decompressor.length(stored(i, file)))
                .reduce(0, LongMath::saturatedAdd));
  }

  /**
   * Loads one column from the mapped file.
   *
   * @param onHeap whether the result must stay readable after {@code copies} is closed
   * @param dictionaries gives the entries of an encoded field
   */
  ArrayData load(
      int column,
      Field field,
      Region file,
      Copies copies,
      boolean onHeap,
      Function<Field, DictionaryEntries> dictionaries,
      Origin origin) {
    IntFunction<Region> buffer =
        i ->
            decompressor == null
                ? stored(i, file)
                : decompressor.decompress(i, stored(i, file), copies, onHeap, origin);
    return guarded(file, origin, () -> new Tally(column).load(field, buffer, dictionaries));
  }

  private Region stored(int index, Region file) {
    Buffer buffer = header.buffers(index);
    return file.part(bodyOffset, bodyLength).part(buffer.offset(), buffer.length());
  }

  private static <T> T guarded(Region file, Origin origin, Supplier<T> read) {
    MappingGuard guard = requireNonNull(file.guard());
    guard.checkMapped(origin);
    try {
      return read.get();
    } catch (RuntimeException | InternalError e) {
      throw origin.damaged(guard.explain(e, origin));
    }
  }

  private static @Nullable Decompressor decompressor(BodyCompression compression, Origin origin) {
    CodecType codec = CodecType.fromCompressionType(compression.codec());
    if (codec.getType() != compression.codec()) {
      throw origin.error("it uses the unknown compression codec " + compression.codec());
    }
    return codec == CodecType.NO_COMPRESSION ? null : new Decompressor(codec);
  }

  /** Arrow 0.17 named the codec in the message's metadata. Its buffers are as today's. */
  private static @Nullable Decompressor legacyDecompressor(Message message, Origin origin) {
    for (int i = 0; i < message.customMetadataLength(); i++) {
      KeyValue entry = message.customMetadata(i);
      if (LEGACY_COMPRESSION.equals(entry.key())) {
        String name = Ascii.toUpperCase(Strings.nullToEmpty(entry.value()));
        return switch (name) {
          case "LZ4", "LZ4_FRAME" -> new Decompressor(CodecType.LZ4_FRAME);
          case "ZSTD" -> new Decompressor(CodecType.ZSTD);
          case "UNCOMPRESSED" -> null;
          default -> throw origin.error("it uses the unknown compression codec " + name);
        };
      }
    }
    return null;
  }

  /**
   * Goes through the nodes and the buffers of fields, in the order in which the format has them.
   */
  private final class Tally {
    int nodeCount;
    int bufferCount;
    int viewCount;

    Tally(int column) {
      nodeCount = nodes[column];
      bufferCount = buffers[column];
      viewCount = views[column];
    }

    void add(Field field) {
      step(field);
      if (field.getDictionary() == null) {
        field.getChildren().forEach(this::add);
      }
    }

    ArrayData load(
        Field field, IntFunction<Region> buffer, Function<Field, DictionaryEntries> dictionaries) {
      FieldNode node = header.nodes(nodeCount);
      int first = bufferCount;
      step(field);
      List<Region> regions = new ArrayList<>();
      for (int i = first; i < bufferCount; i++) {
        regions.add(buffer.apply(i));
      }
      if (field.getDictionary() != null) {
        return new ArrayData(
            node.length(), node.nullCount(), regions, List.of(), dictionaries.apply(field));
      }
      List<ArrayData> children = new ArrayList<>();
      field.getChildren().forEach(child -> children.add(load(child, buffer, dictionaries)));
      return new ArrayData(node.length(), node.nullCount(), regions, children, null);
    }

    private void step(Field field) {
      nodeCount++;
      ArrowType type =
          field.getDictionary() == null ? field.getType() : field.getDictionary().getIndexType();
      if (unionsHaveValidity && type instanceof ArrowType.Union) {
        bufferCount++;
      }
      bufferCount += TypeLayout.getTypeBufferCount(type);
      if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
        int view = Objects.checkIndex(viewCount++, header.variadicBufferCountsLength());
        bufferCount +=
            (int) Objects.checkIndex(header.variadicBufferCounts(view), header.buffersLength());
      }
    }
  }
}
