package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import java.util.function.Function;

/** Values that lie end to end, with offsets of 4 or 8 bytes. */
final class OffsetBytesColumn extends BytesColumn {
  private final Words offsets;
  private final Region data;
  private final int size;

  OffsetBytesColumn(Slice slice, int offsetWidth, Function<byte[], Object> decode) {
    super(slice, decode);
    this.size = slice.count();
    this.offsets = new Words(slice.buffers().get(0), offsetWidth, true, slice.first(), size + 1);
    this.data = slice.buffers().get(1);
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
    int base = copyIfWorthIt(data, first, total, count, into);
    if (base < 0) {
      return false;
    }
    int[] starts = into.starts();
    int[] ends = into.ends();
    if (rows == Batch.ALL
        && offsets.copyInts(0, count, starts)
        && offsets.copyInts(1, count, ends)) {
      return rebase(starts, ends, count, (int) first, (int) total, base);
    }
    long outside = 0;
    for (int i = 0; i < count; i++) {
      long start = offsets.get(rows[i]) - first;
      long end = offsets.get(rows[i] + 1) - first;
      outside |= start | end | (end - start) | (total - end);
      starts[i] = base + (int) start;
      ends[i] = base + (int) end;
    }
    return outside >= 0;
  }

  /** Moves offsets from {@code first} to {@code base}, and returns whether all are in order. */
  private static boolean rebase(
      int[] starts, int[] ends, int count, int first, int total, int base) {
    int outside = 0;
    for (int i = 0; i < count; i++) {
      int start = starts[i] - first;
      int end = ends[i] - first;
      outside |= end | (end - start) | (total - end);
      starts[i] = base + start;
      ends[i] = base + end;
    }
    return outside >= 0;
  }
}
