package dev.sieve.runtime.scan.arrow.column;

import com.google.common.primitives.Longs;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import java.nio.IntBuffer;

/** Values that lie end to end, with offsets of 4 or 8 bytes. */
final class OffsetBytesColumn extends BytesColumn {
  private final Words offsets;
  private final Region data;
  private final int size;

  OffsetBytesColumn(Slice slice, int offsetWidth, Decoding decoding) {
    super(slice, decoding);
    this.size = slice.count();
    this.offsets = new Words(slice.buffers().get(0), offsetWidth, true, slice.first(), size + 1);
    this.data = slice.buffers().get(1);
  }

  @Override
  public long maxBytes() {
    return Longs.constrainToRange(offsets.get(size) - offsets.get(0), 1, UNKNOWN_BYTES);
  }

  @Override
  public long bytes(int[] rows, int count) {
    if (rows == Batch.ALL) {
      return Math.max(0, offsets.get(count) - offsets.get(0));
    }
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += Math.max(0, offsets.get(rows[i] + 1) - offsets.get(rows[i]));
    }
    return bytes;
  }

  @Override
  int length(int row) {
    long start = offsets.get(row);
    return checkedLength(data, start, offsets.get(row + 1) - start);
  }

  @Override
  void copy(int row, byte[] into, int offset, int length) {
    data.copy(offsets.get(row), into, offset, length);
  }

  @Override
  boolean readInBulk(int[] rows, int count, BytesVector into) {
    long first = offsets.get(0);
    long total = offsets.get(size) - first;
    int[] starts = into.starts();
    int[] ends = into.ends();
    if (!data.holds(first, total) || !locate(rows, count, first, (int) total, starts, ends)) {
      return false;
    }
    if (isDense(count, size, total)) {
      int base = into.claim((int) total);
      data.copy(first, into.data(), base, (int) total);
      if (base != 0) {
        for (int i = 0; i < count; i++) {
          starts[i] += base;
          ends[i] += base;
        }
      }
    } else {
      gather(data.part(first, total), count, into);
    }
    return true;
  }

  /** Writes where the values lie, counting from {@code first}. Returns whether all lie in order. */
  private boolean locate(int[] rows, int count, long first, int total, int[] starts, int[] ends) {
    IntBuffer ints = offsets.asInts();
    if (ints != null) {
      return rows == Batch.ALL
          ? locateFirst(ints, count, (int) first, total, starts, ends)
          : locateInts(ints, rows, count, (int) first, total, starts, ends);
    }
    long outside = 0;
    for (int i = 0; i < count; i++) {
      long start = offsets.get(rows[i]) - first;
      long end = offsets.get(rows[i] + 1) - first;
      outside |= start | end | (end - start) | (total - end);
      starts[i] = (int) start;
      ends[i] = (int) end;
    }
    return outside >= 0;
  }

  private static boolean locateFirst(
      IntBuffer offsets, int count, int first, int total, int[] starts, int[] ends) {
    int outside = 0;
    int start = 0;
    for (int i = 0; i < count; i++) {
      int end = offsets.get(i + 1) - first;
      outside |= end | (end - start);
      starts[i] = start;
      ends[i] = end;
      start = end;
    }
    return outside >= 0 && start <= total;
  }

  private static boolean locateInts(
      IntBuffer offsets, int[] rows, int count, int first, int total, int[] starts, int[] ends) {
    int outside = 0;
    for (int i = 0; i < count; i++) {
      int start = offsets.get(rows[i]) - first;
      int end = offsets.get(rows[i] + 1) - first;
      outside |= start | end | (end - start) | (total - end);
      starts[i] = start;
      ends[i] = end;
    }
    return outside >= 0;
  }

  /** Copies each value from where the vector says that it lies in these bytes. */
  private static void gather(Region values, int count, BytesVector into) {
    int[] starts = into.starts();
    int[] ends = into.ends();
    for (int i = 0; i < count; i++) {
      int length = ends[i] - starts[i];
      int at = into.claim(length);
      values.copy(starts[i], into.data(), at, length);
      starts[i] = at;
      ends[i] = at + length;
    }
  }
}
