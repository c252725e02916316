package dev.sieve.runtime.scan.parquet.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;

/** Strings or binaries, read where they lie in a page, from one of them on. */
final class PlainBytes extends Column {
  private final ByteArrays values;
  private final int first;
  private final ValueType type;

  PlainBytes(ByteArrays values, int first, ValueType type) {
    this.values = values;
    this.first = first;
    this.type = type;
  }

  @Override
  public Object get(int row) {
    int start = values.start(first + row);
    int length = values.length(first + row);
    return type == ValueType.TEXT
        ? new String(values.data(), start, length, UTF_8)
        : type.box(values.data(), start, start + length);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    if (rows == Batch.ALL) {
      readFirst(count, into);
      return;
    }
    int at = into.claim(Math.toIntExact(bytes(rows, count) + Long.BYTES));
    byte[] from = values.data();
    byte[] to = into.data();
    int[] starts = into.starts();
    int[] ends = into.ends();
    for (int i = 0; i < count; i++) {
      int start = values.start(first + rows[i]);
      int length = values.length(first + rows[i]);
      if (length <= 2 * Long.BYTES) {
        PageBytes.LONGS.set(to, at, (long) PageBytes.LONGS.get(from, start));
        PageBytes.LONGS.set(
            to, at + Long.BYTES, (long) PageBytes.LONGS.get(from, start + Long.BYTES));
      } else {
        System.arraycopy(from, start, to, at, length);
      }
      starts[i] = at;
      at += length;
      ends[i] = at;
    }
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    Arrays.fill(into, 0, count, (byte) 0);
  }

  @Override
  public long maxBytes() {
    return Math.max(1, values.longest());
  }

  @Override
  public long bytes(int[] rows, int count) {
    if (rows == Batch.ALL) {
      return (long) values.offsets()[first + count] - values.offsets()[first];
    }
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += values.length(first + rows[i]);
    }
    return bytes;
  }

  @Override
  public ValueType type() {
    return type;
  }

  /** Copies the values at once, with the lengths that lie between them. */
  private void readFirst(int count, BytesVector into) {
    int[] offsets = values.offsets();
    int total = offsets[first + count] - offsets[first];
    int base = into.claim(total);
    System.arraycopy(values.data(), offsets[first], into.data(), base, total);
    int shift = base - offsets[first];
    int gap = values.gap();
    int[] starts = into.starts();
    int[] ends = into.ends();
    System.arraycopy(offsets, first, starts, 0, count);
    System.arraycopy(offsets, first + 1, ends, 0, count);
    for (int i = 0; i < count; i++) {
      starts[i] += shift + gap;
      ends[i] += shift;
    }
  }
}
