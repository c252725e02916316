package dev.sieve.runtime.scan.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import dev.sieve.runtime.scan.arrow.column.Origin;
import dev.sieve.runtime.scan.arrow.column.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Maps a file in either IPC format, and has Arrow read its footer and its messages. It steps over
 * their bodies, which Arrow's batch readers would copy.
 */
final class FileIndexer {
  private static final ByteBuffer MAGIC = ByteBuffer.wrap("ARROW1".getBytes(UTF_8));
  private static final ByteBuffer FEATHER_1_MAGIC = ByteBuffer.wrap("FEA1".getBytes(UTF_8));

  private final FileChannel channel;
  private final Region file;
  private final Origin origin;
  private final List<FileContents.Entry> batches = new ArrayList<>();
  private Map<Long, List<StoredBatch>> dictionaries = Map.of();
  private long rows;

  private FileIndexer(FileChannel channel, Origin origin) throws IOException {
    this.channel = channel;
    this.file = Region.map(channel);
    this.origin = origin;
  }

  static FileContents index(Path path, Origin origin) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      return new FileIndexer(channel, origin).index();
    } catch (RuntimeException | StackOverflowError | InternalError e) {
      // A damaged schema can hold a field that is its own child.
      throw origin.damaged(e);
    }
  }

  private FileContents index() throws IOException {
    if (file.length() == 0) {
      throw origin.error("it is empty");
    }
    if (has(FEATHER_1_MAGIC, 0)) {
      throw origin.error(
          "it is a Feather version 1 file. Save it as version 2, which is Arrow IPC");
    }
    Schema schema = has(MAGIC, 0) ? readFileFormat() : readStreamFormat();
    MappingGuard guard = requireNonNull(file.guard());
    guard.verify(origin);
    return new FileContents(schema, batches, rows, guard);
  }

  private Schema readFileFormat() throws IOException {
    long trailer = file.length() - MAGIC.limit() - Integer.BYTES;
    if (trailer < MAGIC.limit() || !has(MAGIC, trailer + Integer.BYTES)) {
      throw origin.error("it has no footer, so it is truncated or its writer was not closed");
    }
    int length = intAt(trailer);
    Footer footer = Footer.getRootAsFooter(file.read(trailer - length, length));
    Schema schema = FileSchema.of(footer.schema(), origin);
    for (int i = 0; i < footer.dictionariesLength(); i++) {
      add(footer.dictionaries(i), schema);
    }
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      add(footer.recordBatches(i), schema);
    }
    return schema;
  }

  private void add(Block block, Schema schema) throws IOException {
    Message message = readMessage(block.offset());
    if (message == null) {
      throw origin.error("its footer points to no message at offset " + block.offset());
    }
    add(message, block.offset() + block.metaDataLength(), schema);
  }

  private Schema readStreamFormat() throws IOException {
    Message first = messageFits(0) ? readMessage(0) : null;
    if (first == null || first.headerType() != MessageHeader.Schema) {
      throw origin.error("it is neither an Arrow IPC file nor a whole Arrow IPC stream");
    }
    Schema schema =
        FileSchema.of(
            (org.apache.arrow.flatbuf.Schema) first.header(new org.apache.arrow.flatbuf.Schema()),
            origin);
    Message message = readMessage(channel.position());
    while (message != null) {
      long body = channel.position();
      add(message, body, schema);
      message = readMessage(body + message.bodyLength());
    }
    if (channel.position() != file.length()) {
      throw origin.error("more data follows the end of its stream");
    }
    return schema;
  }

  /** Reads a message up to its body, or returns null at the end, whose marker is optional. */
  private @Nullable Message readMessage(long offset) throws IOException {
    if (offset == file.length()) {
      channel.position(offset);
      return null;
    }
    if (!messageFits(offset)) {
      throw origin.error("it is truncated or damaged at offset " + offset);
    }
    var result = MessageSerializer.readMessage(new ReadChannel(channel.position(offset)));
    return result == null ? null : result.getMessage();
  }

  /** Arrow allocates whatever length a message claims, and takes a cut prefix for the end. */
  private boolean messageFits(long offset) {
    long at = offset;
    if (file.holds(at, Integer.BYTES) && intAt(at) == MessageSerializer.IPC_CONTINUATION_TOKEN) {
      at += Integer.BYTES;
    }
    return file.holds(at, Integer.BYTES) && file.holds(at + Integer.BYTES, intAt(at));
  }

  private void add(Message message, long bodyOffset, Schema schema) {
    Region body = file.part(bodyOffset, message.bodyLength());
    switch (message.headerType()) {
      case MessageHeader.RecordBatch -> {
        RecordBatch header = (RecordBatch) message.header(new RecordBatch());
        StoredBatch batch = new StoredBatch(message, header, body, schema.getFields(), origin);
        rows = Math.addExact(rows, batch.rows());
        if (batch.rows() > 0) {
          batches.add(new FileContents.Entry(batch, dictionaries));
        }
      }
      case MessageHeader.DictionaryBatch -> addDictionary(message, body, schema);
      default -> throw origin.error("it has a message of the unknown type " + message.headerType());
    }
  }

  /**
   * A delta joins the list that earlier record batches hold too. It leaves their entries as they
   * are, and a scan then has one dictionary to test, not one per delta.
   */
  private void addDictionary(Message message, Region body, Schema schema) {
    DictionaryBatch header = (DictionaryBatch) message.header(new DictionaryBatch());
    for (Field field : schema.getFields()) {
      if (field.getDictionary() != null && field.getDictionary().getId() == header.id()) {
        Field values = new Field("", FieldType.nullable(field.getType()), field.getChildren());
        StoredBatch part = new StoredBatch(message, header.data(), body, List.of(values), origin);
        List<StoredBatch> parts = header.isDelta() ? dictionaries.get(header.id()) : null;
        if (parts == null) {
          parts = new ArrayList<>();
          dictionaries = new HashMap<>(dictionaries);
          dictionaries.put(header.id(), parts);
        }
        parts.add(part);
        return;
      }
    }
  }

  private boolean has(ByteBuffer magic, long offset) {
    return file.holds(offset, magic.limit()) && file.read(offset, magic.limit()).equals(magic);
  }

  private int intAt(long offset) {
    return file.read(offset, Integer.BYTES).getInt();
  }
}
