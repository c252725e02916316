package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;

/**
 * Small integers in Parquet's mix of repeated and bit-packed runs: levels, booleans and dictionary
 * indices. Only the runs' headers are read at first, so any value can be had without the others.
 */
final class Runs {
  private static final int GROUP = 8;
  private static final int BLOCK_BITS = 7;

  /** Picking out one value takes about as long as unpacking this many. */
  private static final int DENSE = 3;

  private final byte[] data;
  private final int width;
  private final long mask;

  /** The index of each run's first value, and then the number of values. */
  private int[] starts = new int[16];

  /** Where each packed run begins in the data, or the complement of a repeated value. */
  private int[] sources = new int[16];

  private int runs;

  /** For each block of values, the run of its first. */
  private int[] firstRuns = new int[0];

  private Runs(byte[] data, int width) {
    this.data = data;
    this.width = width;
    this.mask = (1L << width) - 1;
  }

  /** One packed run, without a header. */
  static Runs ofBits(PageBytes bytes, int count, PageMemory memory) {
    Runs bits = new Runs(bytes.data(), 1);
    bits.add(count, bytes.take((count + 7L) / Byte.SIZE).start());
    return bits.withBlocks(memory);
  }

  static Runs of(PageBytes bytes, int width, int count, PageMemory memory) {
    checkArgument(width >= 0 && width <= Integer.SIZE, "values of %s bits", width);
    Runs all = new Runs(bytes.data(), width);
    byte[] data = bytes.data();
    int at = bytes.start();
    for (int left = count; left > 0; ) {
      long header = 0;
      for (int shift = 0; shift == 0 || (data[at - 1] < 0 && shift < 35); shift += 7) {
        header |= (data[at++] & 0x7FL) << shift;
      }
      boolean packed = (header & 1) != 0;
      int length = (int) Math.min(left, packed ? (header >>> 1) * GROUP : header >>> 1);
      // A writer may leave out the padding of the last run.
      long size = ((packed ? (long) length : 1) * width + 7) / Byte.SIZE;
      checkArgument(size <= bytes.end() - at, "its runs hold fewer than %s values", count);
      int value = (int) ((long) PageBytes.LONGS.get(data, at) & all.mask);
      checkArgument(packed || value >= 0, "an index of %s", value);
      if (all.runs + 1 == all.starts.length) {
        memory.reserve((long) Long.BYTES * all.starts.length);
      }
      if (length > 0) {
        all.add(length, packed ? at : ~value);
      }
      at += (int) size;
      left -= length;
    }
    return all.withBlocks(memory);
  }

  /** Whether all values are known, without reading any, to be this one. */
  boolean repeats(int value) {
    for (int run = 0; run < runs; run++) {
      if (sources[run] != ~value) {
        return false;
      }
    }
    return true;
  }

  /** No value is larger. */
  long greatest() {
    return mask;
  }

  long get(int index) {
    int run = runOf(index);
    return value(sources[run], index - starts[run]);
  }

  /** Reads consecutive values. */
  void read(int first, int count, long[] into) {
    for (int run = runOf(first), done = 0; done < count; run++) {
      int from = first + done - starts[run];
      int some = Math.min(count - done, starts[run + 1] - starts[run] - from);
      int source = sources[run];
      if (source < 0) {
        Arrays.fill(into, done, done + some, ~source);
      } else {
        unpack((long) source * Byte.SIZE + (long) from * width, into, done, done + some);
      }
      done += some;
    }
  }

  /** Reads the values at some distances from {@code first}, which are usually ascending. */
  void gather(int first, int[] rows, int count, long[] into) {
    int least = Integer.MAX_VALUE;
    int greatest = 0;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, rows[i]);
      greatest = Math.max(greatest, rows[i]);
    }
    if (count == 0 || greatest - least >= count * DENSE) {
      pick(first, rows, count, into);
      return;
    }
    long[] all = new long[greatest - least + 1];
    read(first + least, all.length, all);
    for (int i = 0; i < count; i++) {
      into[i] = all[rows[i] - least];
    }
  }

  private void pick(int first, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; ) {
      int run = runOf(first + rows[i]);
      int start = starts[run] - first;
      int length = starts[run + 1] - starts[run];
      int source = sources[run];
      do {
        into[i] = value(source, rows[i] - start);
      } while (++i < count && Integer.compareUnsigned(rows[i] - start, length) < 0);
    }
  }

  private long value(int source, int offset) {
    return source < 0 ? ~source : bitsAt((long) source * Byte.SIZE + (long) offset * width) & mask;
  }

  /** One load holds at least 57 bits, and so several narrow values. */
  private void unpack(long firstBit, long[] into, int from, int to) {
    int bits = width;
    long ones = mask;
    long bit = firstBit;
    int i = from;
    if (bits <= 14) {
      for (; i + 3 < to; i += 4, bit += 4L * bits) {
        long word = bitsAt(bit);
        into[i] = word & ones;
        into[i + 1] = (word >>>= bits) & ones;
        into[i + 2] = (word >>>= bits) & ones;
        into[i + 3] = (word >>> bits) & ones;
      }
    }
    for (; i < to; i++, bit += bits) {
      into[i] = bitsAt(bit) & ones;
    }
  }

  private long bitsAt(long bit) {
    return (long) PageBytes.LONGS.get(data, (int) (bit >>> 3)) >>> (bit & 7);
  }

  private int runOf(int index) {
    int run = firstRuns[index >>> BLOCK_BITS];
    while (starts[run + 1] <= index) {
      run++;
    }
    return run;
  }

  private Runs withBlocks(PageMemory memory) {
    firstRuns = memory.newInts((starts[runs] >>> BLOCK_BITS) + 1L);
    for (int block = 0, run = 0; block < firstRuns.length; block++) {
      while (run + 1 < runs && starts[run + 1] <= block << BLOCK_BITS) {
        run++;
      }
      firstRuns[block] = run;
    }
    return this;
  }

  private void add(int length, int source) {
    if (runs + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      sources = Arrays.copyOf(sources, starts.length);
    }
    sources[runs] = source;
    starts[runs + 1] = starts[runs] + length;
    runs++;
  }
}
