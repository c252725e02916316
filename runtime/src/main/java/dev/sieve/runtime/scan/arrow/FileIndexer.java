package dev.sieve.runtime.scan.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.graph.Traverser;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Has Arrow read the footer and the messages of a file in either IPC format. It steps over their
 * bodies, which Arrow's batch readers would copy.
 */
final class FileIndexer {
  private static final ByteBuffer MAGIC = ByteBuffer.wrap("ARROW1".getBytes(UTF_8));
  private static final ByteBuffer FEATHER_1_MAGIC = ByteBuffer.wrap("FEA1".getBytes(UTF_8));

  private final FileChannel channel;
  private final OpenFile file;
  private final Origin origin;
  private final List<FileContents.Entry> batches = new ArrayList<>();
  private Map<Long, List<StoredBatch>> dictionaries = Map.of();
  private long rows;

  FileIndexer(OpenFile file) {
    this.channel = file.channel();
    this.file = file;
    this.origin = file.origin();
  }

  FileContents index() throws IOException {
    if (has(FEATHER_1_MAGIC, 0)) {
      throw origin.error(
          "it is a Feather version 1 file. Save it as version 2, which is Arrow IPC");
    }
    Schema schema = has(MAGIC, 0) ? readFileFormat() : readStreamFormat();
    return new FileContents(schema, batches, rows);
  }

  private Schema readFileFormat() throws IOException {
    long trailer = file.size() - MAGIC.limit() - Integer.BYTES;
    if (trailer < MAGIC.limit() || !has(MAGIC, trailer + Integer.BYTES)) {
      throw origin.error("it has no footer, so it is truncated or its writer was not closed");
    }
    int length = intAt(trailer);
    checkFits(length);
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
    if (channel.position() != file.size()) {
      throw origin.error("more data follows the end of its stream");
    }
    return schema;
  }

  /** Reads a message up to its body, or returns null at the end, whose marker is optional. */
  private @Nullable Message readMessage(long offset) throws IOException {
    if (offset == file.size()) {
      channel.position(offset);
      return null;
    }
    if (!messageFits(offset)) {
      throw origin.error("it is truncated or damaged at offset " + offset);
    }
    checkFits(lengthOfMessage(offset));
    var result = MessageSerializer.readMessage(new ReadChannel(channel.position(offset)));
    return result == null ? null : result.getMessage();
  }

  /** Arrow allocates whatever length a message claims, and takes a cut prefix for the end. */
  private boolean messageFits(long offset) {
    return lengthOfMessage(offset) >= 0;
  }

  /** Negative unless the file holds the message. */
  private int lengthOfMessage(long offset) {
    long at = offset;
    if (file.holds(at, Integer.BYTES) && intAt(at) == MessageSerializer.IPC_CONTINUATION_TOKEN) {
      at += Integer.BYTES;
    }
    int length = file.holds(at, Integer.BYTES) ? intAt(at) : -1;
    return file.holds(at + Integer.BYTES, length) ? length : -1;
  }

  private void checkFits(int length) {
    if (length > Runtime.getRuntime().maxMemory() / 16) {
      throw origin.error(
          "it is damaged, or its header of " + length + " bytes needs a larger heap");
    }
  }

  private void add(Message message, long body, Schema schema) {
    if (!file.holds(body, message.bodyLength())) {
      throw origin.error("it is truncated or damaged at offset " + body);
    }
    switch (message.headerType()) {
      case MessageHeader.RecordBatch -> {
        RecordBatch header = (RecordBatch) message.header(new RecordBatch());
        StoredBatch batch = new StoredBatch(message, header, body, schema.getFields(), origin);
        rows = Math.addExact(rows, batch.rows());
        if (batch.rows() > 0) {
          batches.add(new FileContents.Entry(batch, dictionaries, new ConcurrentHashMap<>()));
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
  private void addDictionary(Message message, long body, Schema schema) {
    DictionaryBatch header = (DictionaryBatch) message.header(new DictionaryBatch());
    for (Field field : Traverser.forTree(Field::getChildren).breadthFirst(schema.getFields())) {
      if (field.getDictionary() != null && field.getDictionary().getId() == header.id()) {
        Field values = ArrowTypes.valuesOf(field);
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
