package dev.sieve.runtime.memory;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One query's part of the {@link HeapBudget}. It grows in steps, so that queries rarely meet at the
 * shared lock, and is given back even if the query is dropped without being closed.
 *
 * <p>A boxed value may be one that the host holds anyway, or that many rows share. Nothing about
 * the value tells. So the lease covers a query's boxed values only as far as the heap has grown,
 * beyond all reservations, since the query began to keep them.
 */
final class HeapLease {
  /** The first step is not counted, so a small query never touches the shared budget. */
  private static final long STEP = 1 << 17;

  private static final Cleaner CLEANER = Cleaner.create();

  private final AtomicLong leased = new AtomicLong();
  private boolean registered;
  private boolean ended;

  /** The bytes of the boxed values when they were last looked at, and those not covered. */
  private long boxed;

  private long shared;

  /** The least that the host has held since the query has had boxed values. */
  private long leastHostBytes;

  /** The collection after which the figures below were taken, or -1 before the first values. */
  private long markedCollection = -1;

  private long boxedAtMark;
  private long coveredAtMark;

  /** The bytes in use that were not reserved for anything but this query's boxed values. */
  private long heapAtMark;

  /** What the query's reservations of this many bytes take of the heap. */
  long onHeap(long bytes) {
    return Math.max(0, bytes - shared);
  }

  /**
   * Grows to cover this many bytes, unless that would leave less than {@code spare} of the budget.
   */
  boolean tryCover(long bytes, long spare, Claim claim) {
    if (grow(bytes, spare, claim)) {
      return true;
    }
    if (claim == Claim.TRY || !HeapBudget.SHARED.collectFor(bytes - boxed, claim)) {
      return false;
    }
    if (markedCollection >= 0) {
      weighBoxed(boxed);
    }
    return grow(bytes, spare, claim);
  }

  /** Gives back what is not needed to cover this many bytes. It allocates nothing. */
  void shrink(long bytes) {
    long more = missing(bytes);
    if (more < -STEP || (more < 0 && bytes == 0)) {
      HeapBudget.SHARED.add(more);
      leased.addAndGet(more);
    }
  }

  /** Whether {@link #tryCover} would succeed without a collection. */
  boolean couldCover(long bytes) {
    long more = missing(bytes);
    return more <= 0 || more <= HeapBudget.SHARED.free();
  }

  /** Notes how many of the query's bytes are boxed values. It allocates nothing if they shrink. */
  void setBoxed(long bytes) {
    if (bytes < boxed) {
      shared = Math.max(0, shared - (boxed - bytes));
      boxed = bytes;
      boxedAtMark = Math.min(boxedAtMark, bytes);
      coveredAtMark = Math.min(coveredAtMark, bytes - shared);
      markedCollection = bytes == 0 ? -1 : markedCollection;
    } else if (bytes - boxed >= STEP) {
      weighBoxed(bytes);
    }
  }

  /** Gives everything back, for good. It allocates nothing. */
  void end() {
    ended = true;
    HeapBudget.SHARED.add(-leased.getAndSet(0));
  }

  private void weighBoxed(long bytes) {
    HeapBudget.Reading now = HeapBudget.SHARED.read();
    long covered = boxed - shared;
    if (markedCollection < 0) {
      // These values came before anything was measured.
      leastHostBytes = now.hostBytes();
      boxedAtMark = bytes;
      coveredAtMark = bytes;
      heapAtMark = now.unreserved() + covered;
    } else if (markedCollection != now.collections()) {
      heapAtMark = now.hostBytes() + covered;
      leastHostBytes = Math.min(leastHostBytes, heapAtMark);
      boxedAtMark = boxed;
      coveredAtMark = Math.min(boxed, heapAtMark - leastHostBytes);
      long moved = ended ? 0 : Math.max(coveredAtMark - covered, -leased.get());
      HeapBudget.SHARED.takeFromHost(moved);
      note(moved);
    }
    markedCollection = now.collections();
    long grown = now.unreserved() + covered - heapAtMark;
    boxed = bytes;
    shared = Math.max(0, bytes - coveredAtMark - Math.max(0, Math.min(bytes - boxedAtMark, grown)));
  }

  private boolean grow(long bytes, long spare, Claim claim) {
    long more = Math.max(0, missing(bytes));
    // A large holder must spill once it leaves too little, even if an overdraft has covered it.
    if (more == 0 && (spare < STEP || ended)) {
      return true;
    }
    if (!HeapBudget.SHARED.tryReserve(more, spare, claim)) {
      return false;
    }
    note(more);
    return true;
  }

  private long missing(long bytes) {
    return ended ? 0 : onHeap(bytes) / STEP * STEP - leased.get();
  }

  private void note(long more) {
    AtomicLong total = leased;
    total.addAndGet(more);
    if (!registered) {
      registered = true;
      CLEANER.register(this, () -> HeapBudget.SHARED.add(-total.getAndSet(0)));
    }
  }
}
