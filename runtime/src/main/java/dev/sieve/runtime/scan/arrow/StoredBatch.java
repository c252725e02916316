package dev.sieve.runtime.scan.arrow;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import dev.sieve.runtime.scan.arrow.column.Origin;
import dev.sieve.runtime.scan.arrow.column.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
 * A record batch in a mapped file. Arrow's {@code VectorLoader} would load and decompress all of
 * its columns, so this finds the buffers of one.
 */
final class StoredBatch {
  private static final String LEGACY_COMPRESSION = "ARROW:experimental_compression";

  private final RecordBatch header;
  private final Region body;
  private final @Nullable Decompressor decompressor;

  /** The first node and the first buffer of each column, and then the totals. */
  private final int[] nodes;

  private final int[] buffers;

  /** Checks the header against the fields, which are as the schema's message has them. */
  StoredBatch(Message message, RecordBatch header, Region body, List<Field> fields, Origin origin) {
    this.header = header;
    this.body = body;
    this.decompressor =
        header.compression() == null
            ? legacyDecompressor(message, origin)
            : decompressor(header.compression(), origin);
    this.nodes = new int[fields.size() + 1];
    this.buffers = new int[fields.size() + 1];
    Tally tally = new Tally(message.version() < MetadataVersion.V5);
    for (int i = 0; i < fields.size(); i++) {
      tally.add(fields.get(i));
      nodes[i + 1] = tally.nodeCount;
      buffers[i + 1] = tally.bufferCount;
    }
    if (header.length() < 0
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
    return body.length();
  }

  boolean isCompressed() {
    return decompressor != null;
  }

  /** Loads one flat column. See {@link Decompressor#decompress} for {@code copies}. */
  ArrayData load(int column, @Nullable Copies copies, Origin origin) {
    try {
      List<Region> regions = new ArrayList<>();
      for (int i = buffers[column]; i < buffers[column + 1]; i++) {
        Buffer buffer = header.buffers(i);
        Region stored = body.part(buffer.offset(), buffer.length());
        regions.add(
            decompressor == null ? stored : decompressor.decompress(i, stored, copies, origin));
      }
      FieldNode node = header.nodes(nodes[column]);
      return new ArrayData(node.length(), node.nullCount(), regions);
    } catch (RuntimeException | InternalError e) {
      MappingGuard guard = body.guard();
      throw origin.damaged(guard == null ? e : guard.explain(e, origin));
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

  /** Counts the nodes and the buffers of fields, in the order in which the format lists them. */
  private final class Tally {
    int nodeCount;
    int bufferCount;
    private int views;

    /** Before Arrow 1.0, a union had validity bits. */
    private final boolean unionsHaveValidity;

    Tally(boolean unionsHaveValidity) {
      this.unionsHaveValidity = unionsHaveValidity;
    }

    void add(Field field) {
      nodeCount++;
      if (field.getDictionary() != null) {
        bufferCount += TypeLayout.getTypeBufferCount(field.getDictionary().getIndexType());
        return;
      }
      ArrowType type = field.getType();
      if (unionsHaveValidity && type instanceof ArrowType.Union) {
        bufferCount++;
      }
      bufferCount += TypeLayout.getTypeBufferCount(type);
      if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
        int view = Objects.checkIndex(views++, header.variadicBufferCountsLength());
        bufferCount +=
            (int) Objects.checkIndex(header.variadicBufferCounts(view), header.buffersLength());
      }
      field.getChildren().forEach(this::add);
    }
  }
}
