package dev.sieve.runtime.memory;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One query's part of the {@link HeapBudget}. It grows in steps, so that queries rarely meet at the
 * shared lock, and is given back even if the query is dropped without being closed.
 */
final class HeapLease {
  /** The first step is not counted, so a small query never touches the shared budget. */
  private static final long STEP = 1 << 17;

  private static final Cleaner CLEANER = Cleaner.create();

  private final AtomicLong leased = new AtomicLong();
  private boolean registered;

  /**
   * Grows to cover this many bytes, unless that would leave less than {@code spare} of the shared
   * budget.
   */
  boolean tryCover(long bytes, long spare, boolean needed) {
    long more = missing(bytes);
    if (more <= 0) {
      return true;
    }
    if (!HeapBudget.SHARED.tryReserve(more, spare, needed)) {
      return false;
    }
    note(more);
    return true;
  }

  /** Grows or shrinks to cover this many bytes, whatever is free. */
  void cover(long bytes) {
    long more = missing(bytes);
    if (more > 0 || more < -STEP || (more < 0 && bytes == 0)) {
      HeapBudget.SHARED.add(more);
      note(more);
    }
  }

  /** Whether {@link #tryCover} would succeed without a collection. */
  boolean couldCover(long bytes) {
    long more = missing(bytes);
    return more <= 0 || more <= HeapBudget.SHARED.free();
  }

  private long missing(long bytes) {
    return bytes / STEP * STEP - leased.get();
  }

  private void note(long more) {
    AtomicLong total = leased;
    total.addAndGet(more);
    if (!registered) {
      registered = true;
      CLEANER.register(this, () -> HeapBudget.SHARED.add(-total.get()));
    }
  }
}
