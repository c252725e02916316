package dev.sieve.runtime.scan.parquet.page;

import java.util.function.LongConsumer;

/** Allocates the arrays of one page, each after the budget has room for it. */
final class PageMemory {
  private final LongConsumer budget;
  private long bytes;

  PageMemory(LongConsumer budget) {
    this.budget = budget;
  }

  PageBytes newBytes(long length) {
    if (length < 0 || length > PageBytes.MAX_LENGTH) {
      throw new IllegalArgumentException("a page claims " + length + " bytes");
    }
    reserve(length);
    return new PageBytes(new byte[(int) length + PageBytes.SLACK], 0, (int) length);
  }

  int[] newInts(long count) {
    reserve(count * Integer.BYTES);
    return new int[Math.toIntExact(count)];
  }

  void reserve(long more) {
    budget.accept(more);
    bytes += more;
  }

  /** An account of its own, for arrays that are garbage sooner. */
  PageMemory part() {
    return new PageMemory(budget);
  }

  /** Says that the arrays are garbage. */
  void release() {
    budget.accept(-bytes);
    bytes = 0;
  }
}
