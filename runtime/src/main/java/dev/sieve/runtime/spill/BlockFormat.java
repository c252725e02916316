package dev.sieve.runtime.spill;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes a batch as bytes, column by column, and reads it back. A block starts with its rows and
 * its width. Each column starts with its {@link ValueType}, and unboxed ones go on with their NULL
 * flags.
 */
@SuppressWarnings("ByteBufferBackingArray") // A block is always a whole array.
final class BlockFormat {
  private static final ValueType[] TYPES = ValueType.values();

  private final SpilledColumns columns;
  private final ValueFormat values;

  BlockFormat(SpilledColumns columns, MemoryBudget.Reservation keptMemory) {
    this.values = new ValueFormat(keptMemory);
    this.columns = columns;
  }

  /** The block, which ends at the buffer's position. */
  ByteBuffer encode(Batch batch) {
    BlockWriter out =
        new BlockWriter((Long.BYTES + 1L) * batch.size() * columns.used().size() + batch.bytes());
    out.room(2 * Integer.BYTES).putInt(batch.size()).putInt(batch.columns().length);
    for (int column : columns.used()) {
      try {
        write(batch.column(column), batch.rows(), batch.size(), out);
      } catch (IOException e) {
        throw new SieveException(
            SieveException.Reason.OUT_OF_MEMORY,
            "The query does not fit in memory, and a value of column "
                + columns.name(column)
                + " cannot be written to disk ("
                + e
                + "). Make it Serializable, leave the column out, or raise sieve.memoryLimit or -Xmx",
            e);
      }
    }
    return out.room(0);
  }

  Batch decode(ByteBuffer in) {
    int count = in.getInt();
    Column[] read = Column.nulls(in.getInt());
    for (int column : columns.used()) {
      try {
        read[column] = read(in, count);
      } catch (IOException | ClassNotFoundException e) {
        throw new SieveException(
            SieveException.Reason.DISK_FAILED,
            "A value of column " + columns.name(column) + " cannot be read back from disk: " + e,
            e);
      }
    }
    return new Batch(read, count);
  }

  private void write(Column column, int[] rows, int count, BlockWriter out) throws IOException {
    ValueType type = column.type();
    switch (type) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> {
        LongVector words =
            new LongVector(type.isFloatingPoint() ? Column::readDoubles : Column::readLongs);
        words.read(column, rows, count);
        start(type, words, out);
        out.putLongs(words.values(), count);
      }
      case TEXT, BINARY -> writeBytes(type, column, rows, count, out);
      case DECIMAL -> {
        DecimalVector decimals = new DecimalVector();
        decimals.read(column, rows, count);
        if (decimals.isWide()) {
          writeObjects(column, rows, count, out);
        } else {
          start(type, decimals, out);
          out.room(Integer.BYTES).putInt(decimals.scale());
          out.putLongs(decimals.unscaled(), count);
        }
      }
      case OBJECT -> writeObjects(column, rows, count, out);
    }
  }

  private static void writeBytes(
      ValueType type, Column column, int[] rows, int count, BlockWriter out) {
    BytesVector bytes = new BytesVector();
    bytes.read(column, rows, count);
    start(type, bytes, out);
    int[] lengths = new int[count];
    Arrays.setAll(lengths, i -> bytes.nulls()[i] != 0 ? 0 : bytes.ends()[i] - bytes.starts()[i]);
    ByteBuffer to = out.room(Integer.BYTES * count);
    for (int length : lengths) {
      to.putInt(length);
    }
    for (int i = 0; i < count; i++) {
      if (lengths[i] > 0) {
        out.room(lengths[i]).put(bytes.data(), bytes.starts()[i], lengths[i]);
      }
    }
  }

  private void writeObjects(Column column, int[] rows, int count, BlockWriter out)
      throws IOException {
    putType(ValueType.OBJECT, out);
    for (int i = 0; i < count; i++) {
      values.write(column.get(rows[i]), column.isHeldByHost(), out);
    }
  }

  private static void start(ValueType type, Vector vector, BlockWriter out) {
    putType(type, out);
    int flags = vector.hasNulls() ? vector.size() : 0;
    out.room(1 + flags).put((byte) (vector.hasNulls() ? 1 : 0)).put(vector.nulls(), 0, flags);
  }

  @SuppressWarnings("EnumOrdinal") // The file ends with its query.
  private static void putType(ValueType type, BlockWriter out) {
    out.room(1).put((byte) type.ordinal());
  }

  private Column read(ByteBuffer in, int count) throws IOException, ClassNotFoundException {
    ValueType type = TYPES[in.get()];
    byte[] nulls = type != ValueType.OBJECT && in.get() != 0 ? new byte[count] : null;
    if (nulls != null) {
      in.get(nulls);
    }
    return switch (type) {
      case BOOLEAN, BYTE, SHORT, INT, LONG -> new LongColumn(type, readLongs(in, count), nulls);
      case FLOAT, DOUBLE -> new DoubleColumn(type, readLongs(in, count), nulls);
      case DECIMAL -> {
        int scale = in.getInt();
        yield new ScaledColumn(readLongs(in, count), scale, nulls);
      }
      case TEXT, BINARY -> readBytes(type, in, count, nulls);
      case OBJECT -> {
        @Nullable Object[] objects = new Object[count];
        for (int i = 0; i < count; i++) {
          objects[i] = values.read(in);
        }
        yield new ValueColumn(objects);
      }
    };
  }

  private static long[] readLongs(ByteBuffer in, int count) {
    long[] words = new long[count];
    in.asLongBuffer().get(words);
    in.position(in.position() + Long.BYTES * count);
    return words;
  }

  private static Column readBytes(
      ValueType type, ByteBuffer in, int count, byte @Nullable [] nulls) {
    int[] starts = new int[count];
    int[] ends = new int[count];
    int at = in.position() + Integer.BYTES * count;
    for (int i = 0; i < count; i++) {
      starts[i] = at;
      at += in.getInt();
      ends[i] = at;
    }
    in.position(at);
    return new PackedBytesColumn(type, in.array(), starts, ends, nulls);
  }
}
