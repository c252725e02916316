package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;

/**
 * Numbers the positions at which a column is not NULL, for IGNORE NULLS. It takes a bit for each.
 */
final class ValuedRows implements Resource {
  private final MemoryBudget.Reservation memory;
  private final long[] bits;

  /** How many come before each word of bits, and last how many there are. */
  private final int[] counts;

  /** The word in which the last number was found. */
  private int word;

  ValuedRows(OrderedRows rows, int column, MemoryBudget.Reservation memory, Context context) {
    int words = rows.size() / Long.SIZE + 1;
    this.memory = memory;
    memory.overdraw((long) words * (Long.BYTES + Integer.BYTES));
    this.bits = new long[words];
    this.counts = new int[words + 1];
    byte[] nulls = new byte[Math.min(rows.size(), context.settings().batchSize())];
    for (int from = 0; from < rows.size(); ) {
      context.execution().checkStop();
      Batch slice = rows.slice(from, nulls.length);
      slice.column(column).readNulls(slice.rows(), slice.size(), nulls);
      for (int i = 0; i < slice.size(); i++, from++) {
        bits[from >>> 6] |= (1L - nulls[i]) << from;
      }
    }
    for (int w = 0; w < words; w++) {
      counts[w + 1] = counts[w] + Long.bitCount(bits[w]);
    }
  }

  /** How many have a value before a position. */
  int before(int position) {
    return counts[position >>> 6] + Long.bitCount(bits[position >>> 6] & ((1L << position) - 1));
  }

  /** The position that has so many before it. */
  int position(int number) {
    if (number < counts[word] || number >= counts[word + 1]) {
      word = 0;
      for (int high = bits.length; high - word > 1; ) {
        int middle = (word + high) >>> 1;
        if (counts[middle] <= number) {
          word = middle;
        } else {
          high = middle;
        }
      }
    }
    long rest = bits[word];
    int skipped = number - counts[word];
    int offset = 0;
    for (int width = Integer.SIZE; width > 0; width >>>= 1) {
      int low = Long.bitCount((rest >>> offset) & ((1L << width) - 1));
      int passes = (low - skipped - 1) >> 31;
      offset += width & passes;
      skipped -= low & passes;
    }
    return word * Long.SIZE + offset;
  }

  @Override
  public void close() {
    memory.close();
  }
}
