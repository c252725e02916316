package dev.sieve.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** A column of any Arrow type, given as what its buffers store: integers, strings or bytes. */
record RawColumn(Field field, List<Object> values) {
  static RawColumn of(String name, ArrowType type, Object... values) {
    return new RawColumn(Field.nullable(name, type), Arrays.asList(values));
  }

  static VectorSchemaRoot root(BufferAllocator allocator, RawColumn... columns) {
    return new VectorSchemaRoot(Stream.of(columns).map(c -> c.vector(allocator)).toList());
  }

  /** A file in the IPC file format, with one record batch. */
  static byte[] file(RawColumn... columns) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = root(allocator, columns);
        ArrowFileWriter writer = new ArrowFileWriter(root, null, Channels.newChannel(bytes))) {
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }

  FieldVector vector(BufferAllocator allocator) {
    FieldVector vector = field.createVector(allocator);
    vector.setInitialCapacity(values.size() + 1);
    vector.allocateNew();
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) != null) {
        set(vector, i, values.get(i));
      }
    }
    vector.setValueCount(values.size());
    return vector;
  }

  private static void set(FieldVector vector, int row, Object value) {
    if (vector instanceof VariableWidthFieldVector variable) {
      variable.setSafe(row, value.toString().getBytes(UTF_8));
    } else if (vector instanceof BitVector bits) {
      bits.set(row, (Integer) value);
    } else {
      int width = ((BaseFixedWidthVector) vector).getTypeWidth();
      BitVectorHelper.setBit(vector.getValidityBuffer(), row);
      for (int b = 0; b < width; b++) {
        int next = new BigInteger(value.toString()).shiftRight(8 * b).intValue();
        vector.getDataBuffer().setByte((long) row * width + b, next);
      }
    }
  }
}
