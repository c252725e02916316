package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.MetadataVersion;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Valid streams that Arrow for Java does not write. None of them has an end marker. */
class OtherWritersTest {
  private static final Field K = Field.nullable("k", new ArrowType.Int(64, true));
  private static final byte[] NONE = {};

  @TempDir Path directory;

  @Test
  void decimalsOf32And64Bits() throws Exception {
    List<Field> fields =
        List.of(
            Field.nullable("a", new ArrowType.Decimal(9, 1, 32)),
            Field.nullable("b", new ArrowType.Decimal(18, 2, 64)));
    write(fields, MetadataVersion.V5, null, NONE, longs(-15L << 32 | 15), NONE, longs(150, -1));
    assertEquals(List.of("1.5|1.50", "-1.5|-0.01"), rows("select a, b from t"));
    assertEquals(List.of("1|-1.5"), rows("select count(*) filter (where a = b), min(a) from t"));
  }

  @Test
  void aListWhoseChildHasNoName() throws Exception {
    Field child = Field.nullable(null, K.getType());
    Field list = new Field("l", FieldType.nullable(new ArrowType.List()), List.of(child));
    write(
        List.of(list, K),
        MetadataVersion.V5,
        null,
        NONE,
        longs(0, 0),
        NONE,
        longs(0, 0),
        NONE,
        longs(1, 2));
    assertEquals(List.of("1", "2"), rows("select k from t"));
  }

  @ParameterizedTest
  @CsvSource({"Sparse, V5, 1", "Dense, V5, 2", "Sparse, V4, 2", "Dense, V4, 3"})
  void aUnionBesideAFlatColumn(UnionMode mode, MetadataVersion version, int unionBuffers)
      throws Exception {
    Field union =
        new Field("u", FieldType.nullable(new ArrowType.Union(mode, new int[] {0})), List.of(K));
    List<byte[]> buffers = new ArrayList<>(Collections.nCopies(unionBuffers, longs(0)));
    buffers.addAll(List.of(NONE, longs(8, 9), NONE, longs(1, 2)));
    write(List.of(union, K), version, null, buffers.toArray(byte[][]::new));
    assertEquals(List.of("1", "2"), rows("select k from t"));
  }

  @ParameterizedTest
  @CsvSource({"LZ4, LZ4_FRAME", "zstd, ZSTD"})
  void theCompressionOfArrow017(String name, CodecType codec) throws Exception {
    byte[] values = Arrays.copyOf(longs(42, 43), 4096);
    try (BufferAllocator allocator = new RootAllocator()) {
      ArrowBuf plain = allocator.buffer(values.length);
      plain.writeBytes(values);
      try (ArrowBuf packed =
          CompressionCodec.Factory.INSTANCE.createCodec(codec).compress(allocator, plain)) {
        byte[] stored = new byte[(int) packed.writerIndex()];
        packed.getBytes(0, stored);
        write(List.of(K), MetadataVersion.V4, name, NONE, stored);
      }
    }
    assertEquals(List.of("42", "43"), rows("select k from t"));
  }

  @Test
  void anUnknownCodecOfArrow017IsRefused() throws Exception {
    write(List.of(K), MetadataVersion.V4, "brotli", NONE, longs(1, 2));
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      db.assertFails("select k from t", "t.arrows", "BROTLI");
    }
  }

  private List<String> rows(String sql) throws SQLException {
    try (TestDatabase db = TestDatabase.of(SIEVE, directory)) {
      return db.rows(sql);
    }
  }

  private static byte[] longs(long... values) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
    Arrays.stream(values).forEach(bytes::putLong);
    return bytes.array();
  }

  /** Writes one record batch, in which every field and child has two rows and no NULL. */
  private void write(
      List<Field> fields, MetadataVersion version, @Nullable String codec, byte[]... buffers)
      throws IOException {
    FlatBufferBuilder flat = new FlatBufferBuilder();
    int arrays = fields.stream().mapToInt(field -> 1 + field.getChildren().size()).sum();
    RecordBatch.startNodesVector(flat, arrays);
    IntStream.range(0, arrays).forEach(i -> FieldNode.createFieldNode(flat, 2, 0));
    int nodes = flat.endVector();
    int stride = 256;
    ByteBuffer body = ByteBuffer.allocate(stride * buffers.length);
    RecordBatch.startBuffersVector(flat, buffers.length);
    for (int i = buffers.length - 1; i >= 0; i--) {
      Buffer.createBuffer(flat, (long) stride * i, buffers[i].length);
      body.put(stride * i, buffers[i]);
    }
    int header = RecordBatch.createRecordBatch(flat, 2, nodes, flat.endVector(), 0, 0);
    int[] metadata =
        Stream.ofNullable(codec)
            .mapToInt(
                name ->
                    KeyValue.createKeyValue(
                        flat,
                        flat.createString("ARROW:experimental_compression"),
                        flat.createString(name)))
            .toArray();
    flat.finish(
        Message.createMessage(
            flat,
            version.toFlatbufID(),
            MessageHeader.RecordBatch,
            header,
            body.limit(),
            Message.createCustomMetadataVector(flat, metadata)));
    try (WriteChannel out =
        new WriteChannel(
            Channels.newChannel(Files.newOutputStream(directory.resolve("t.arrows"))))) {
      IpcOption option = new IpcOption(false, version);
      MessageSerializer.serialize(out, new Schema(fields), option);
      MessageSerializer.writeMessageBuffer(
          out, flat.dataBuffer().remaining(), flat.dataBuffer(), option);
      out.write(body);
    }
  }
}
