package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;
import static org.apache.calcite.avatica.util.DateTimeUtils.EPOCH_JULIAN;
import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;

import com.google.common.math.LongMath;
import dev.sieve.runtime.scan.table.DictionaryColumn;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.types.DataType.Kind;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Decodes the values of a page that has no dictionary, into the form of their type. */
record ValueDecoder(Leaf leaf, PageMemory memory, Origin origin) {
  private static final long NANOS_PER_DAY = MILLIS_PER_DAY * 1_000_000;

  /** About what a boxed decimal or UUID takes. */
  private static final int BOXED_BYTES = 112;

  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  PageValues decode(Encoding encoding, PageBytes bytes, int count) {
    Type physical = leaf.physical();
    boolean arrays = physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
    if (encoding == Encoding.PLAIN) {
      return plain(bytes, count);
    } else if (encoding == Encoding.RLE && physical == Type.BOOLEAN) {
      return booleans(Runs.of(bytes.takeCounted(), 1, count, memory));
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && leaf.width() > 0) {
      return plain(RareEncodings.joinStreams(bytes, leaf.width(), count, memory), count);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (physical == Type.INT32 || physical == Type.INT64)) {
      return plain(RareEncodings.deltas(bytes, leaf.width(), count, memory), count);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && arrays) {
      return arrays(RareEncodings.deltaLengths(bytes, count, memory));
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY && arrays) {
      return arrays(RareEncodings.sharedPrefixes(bytes, count, memory));
    }
    throw origin.error("a page of " + physical + " has the encoding " + encoding);
  }

  private PageValues plain(PageBytes bytes, int count) {
    int width = leaf.width();
    PageBytes fixed = bytes.take((long) width * count);
    return switch (leaf.physical()) {
      case BOOLEAN -> booleans(Runs.ofBits(bytes, count, memory));
      case INT32, INT64, FLOAT, DOUBLE ->
          leaf.julian() ? rebased(fixed, count) : words(fixed, width);
      case INT96 -> timestamps(fixed, count);
      case BYTE_ARRAY -> arrays(ByteArrays.plain(bytes, count, memory));
      case FIXED_LEN_BYTE_ARRAY -> arrays(ByteArrays.ofLengths(fixed, count, i -> width, memory));
    };
  }

  private PageValues words(PageBytes bytes, int width) {
    return (first, count) ->
        new PlainWords(bytes.data(), bytes.start() + first * width, width, leaf.type());
  }

  private PageValues words(int count, IntToLongFunction value) {
    PageBytes words = memory.newBytes((long) count * Long.BYTES);
    for (int i = 0; i < count; i++) {
      PageBytes.LONGS.set(words.data(), i << 3, value.applyAsLong(i));
    }
    return words(words, Long.BYTES);
  }

  private PageValues rebased(PageBytes bytes, int count) {
    if (leaf.physical() == Type.INT32) {
      return words(
          count,
          i ->
              JulianDates.rebase((int) PageBytes.INTS.get(bytes.data(), bytes.start() + 4 * i), 1));
    }
    long perDay = MILLIS_PER_DAY * LongMath.pow(10, leaf.type().millisecondScale());
    return words(
        count,
        i ->
            JulianDates.rebase(
                (long) PageBytes.LONGS.get(bytes.data(), bytes.start() + 8 * i), perDay));
  }

  private PageValues boxed(int size, IntFunction<Object> value) {
    memory.reserve((long) size * BOXED_BYTES);
    @Nullable Object[] values = new Object[size];
    Arrays.setAll(values, value);
    return (first, count) ->
        new ValueColumn(first == 0 ? values : Arrays.copyOfRange(values, first, first + count), 0);
  }

  private PageValues booleans(Runs bits) {
    DictionaryEntries both =
        new DictionaryEntries(new LongColumn(ValueType.BOOLEAN, new long[] {0, 1}, null), 2);
    return (first, count) -> new DictionaryColumn(new RunIndices(bits, first, 2, origin), both);
  }

  private PageValues arrays(ByteArrays values) {
    int size = values.count();
    Kind kind = leaf.type().kind();
    for (int i = 0; leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY && i < size; i++) {
      checkArgument(values.length(i) == leaf.length(), "a value of another length than its type");
    }
    return switch (kind) {
      case TEXT, BINARY -> (first, count) -> new PlainBytes(values, first, leaf.type().form());
      case DECIMAL -> decimals(values);
      case FLOAT -> halfFloats(values);
      case DURATION -> words(size, i -> interval(values.data(), values.start(i)));
      case UUID ->
          boxed(size, i -> new UUID(bigEndian(values, i, 0), bigEndian(values, i, Long.BYTES)));
      default -> throw new IllegalStateException("No byte array is a " + kind);
    };
  }

  /** Most values fit a long, whatever their declared digits. */
  private PageValues decimals(ByteArrays values) {
    int size = values.count();
    boolean narrow = true;
    for (int i = 0; i < size && narrow && values.longest() > Long.BYTES; i++) {
      int extra = values.length(i) - Long.BYTES;
      for (int at = 0; at < extra; at++) {
        narrow &=
            values.data()[values.start(i) + at] == values.data()[values.start(i) + extra] >> 7;
      }
    }
    if (!narrow) {
      memory.reserve(values.offsets()[size] - values.offsets()[0]);
      return boxed(
          size,
          i ->
              new BigDecimal(
                  new BigInteger(values.data(), values.start(i), values.length(i)),
                  leaf.type().scale()));
    }
    PageBytes words = memory.newBytes((long) size * Long.BYTES);
    for (int i = 0; i < size; i++) {
      int length = values.length(i);
      int kept = Math.min(length, Long.BYTES);
      long word = bigEndian(values, i, length - kept) >> (Long.SIZE - Byte.SIZE * kept);
      PageBytes.LONGS.set(words.data(), i << 3, length == 0 ? 0 : word);
    }
    return words(words, Long.BYTES);
  }

  private static long bigEndian(ByteArrays values, int index, int offset) {
    return (long) BIG_ENDIAN.get(values.data(), values.start(index) + offset);
  }

  private PageValues halfFloats(ByteArrays values) {
    PageBytes floats = memory.newBytes((long) values.count() * Float.BYTES);
    for (int i = 0; i < values.count(); i++) {
      int half = (int) PageBytes.INTS.get(values.data(), values.start(i));
      int exponent = half >> 10 & 0x1F;
      int fraction = half & 0x3FF;
      float size =
          exponent == 0x1F
              ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
              : Math.scalb(
                  (float) (exponent == 0 ? 2 * fraction : fraction + 0x400), exponent - 25);
      PageBytes.INTS.set(floats.data(), i << 2, Float.floatToRawIntBits(size) | half >> 15 << 31);
    }
    return words(floats, Float.BYTES);
  }

  /** Months, days and milliseconds. DuckDB writes negative parts, though the format has none. */
  private long interval(byte[] data, int at) {
    int months = (int) PageBytes.INTS.get(data, at);
    if (months != 0) {
      throw origin.error(
          "it has an interval of " + months + " months, which INTERVAL DAY TO SECOND cannot hold");
    }
    return (int) PageBytes.INTS.get(data, at + 4) * MILLIS_PER_DAY
        + Integer.toUnsignedLong((int) PageBytes.INTS.get(data, at + 8));
  }

  /** INT96 is the nanoseconds of a Julian day. A long holds only those from 1677 to 2262. */
  private PageValues timestamps(PageBytes bytes, int count) {
    IntToLongFunction nanos = i -> (long) PageBytes.LONGS.get(bytes.data(), bytes.start() + 12 * i);
    IntToLongFunction days =
        i -> {
          long day =
              (int) PageBytes.INTS.get(bytes.data(), bytes.start() + 12 * i + 8)
                  - (long) EPOCH_JULIAN;
          return leaf.julian() ? JulianDates.rebase(day, 1) : day;
        };
    try {
      return words(
          count,
          i ->
              Math.addExact(
                  Math.multiplyExact(days.applyAsLong(i), NANOS_PER_DAY), nanos.applyAsLong(i)));
    } catch (ArithmeticException tooFar) {
      return boxed(
          count,
          i ->
              BigDecimal.valueOf(days.applyAsLong(i))
                  .multiply(BigDecimal.valueOf(NANOS_PER_DAY))
                  .add(BigDecimal.valueOf(nanos.applyAsLong(i))));
    }
  }
}
