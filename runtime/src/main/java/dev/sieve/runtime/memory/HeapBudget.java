package dev.sieve.runtime.memory;

import static dev.sieve.runtime.memory.HeapGauge.HEAP;

import java.lang.ref.WeakReference;

/**
 * The memory that all of Sieve's queries in a JVM share: most of the heap that the host leaves
 * free. The host is taken to hold what survived the last collection, less what was reserved then.
 */
public final class HeapBudget {
  static final HeapBudget SHARED = new HeapBudget();

  /**
   * The rest of the free heap is for garbage, batches under way, Calcite's operators and the host.
   */
  private static final double SHARE_OF_FREE = 0.6;

  /** The batches without which spilling operators cannot go on may fill it this far. */
  private static final double OVERDRAWN_SHARE_OF_FREE = 0.75;

  /** Below this, garbage costs the budget too little to be told from what the host holds. */
  private static final long SLIGHT_USE = HEAP / 8;

  private long reserved;

  /** It is negative if the queries have reserved more than they hold. */
  private long hostBytes;

  private long collections;
  private long lastUsed;
  private WeakReference<Object> untilCollection = new WeakReference<>(null);

  /**
   * The heap at one moment.
   *
   * @param collections changes with each collection that is noticed
   * @param hostBytes what no query had reserved of the bytes that survived it
   * @param unreserved what no query has reserved of the bytes in use, garbage included
   */
  record Reading(long collections, long hostBytes, long unreserved) {}

  private HeapBudget() {}

  /** The bytes that all queries together may hold, beside what the host holds now. */
  public static long limit() {
    synchronized (SHARED) {
      return SHARED.free() + SHARED.reserved;
    }
  }

  /** The bytes that all queries have reserved. A query's first 128 KiB are not counted. */
  public static long used() {
    synchronized (SHARED) {
      return SHARED.reserved;
    }
  }

  /** Reserves memory, unless that would leave less than {@code spare} bytes of the budget. */
  synchronized boolean tryReserve(long bytes, long spare, Claim claim) {
    measure();
    // What the host has made since the last collection is not known to be garbage.
    if (bytes + spare > capacity(claim, hostBytes) - reserved || bytes > HEAP - lastUsed) {
      return false;
    }
    reserved += bytes;
    return true;
  }

  /** Collects the heap for a query that fails otherwise, unless not even an empty heap would do. */
  synchronized boolean collectFor(long bytes, Claim claim) {
    if (bytes > capacity(claim, 0)) {
      return false;
    }
    System.gc();
    untilCollection.clear();
    return true;
  }

  /** Changes what is reserved, whatever is free. It allocates nothing. */
  synchronized void add(long bytes) {
    reserved += bytes;
  }

  /** Turns bytes that are on the heap from the host's into reserved ones, or back if negative. */
  synchronized void takeFromHost(long bytes) {
    reserved += bytes;
    hostBytes -= bytes;
  }

  /** What is left of the budget. It is negative if the host has grown. */
  synchronized long free() {
    measure();
    return capacity(Claim.NEED, hostBytes) - reserved;
  }

  synchronized Reading read() {
    measure();
    return new Reading(collections, hostBytes, lastUsed - reserved);
  }

  private static long capacity(Claim claim, long hostBytes) {
    double share = claim == Claim.OVERDRAW ? OVERDRAWN_SHARE_OF_FREE : SHARE_OF_FREE;
    return (long) ((HEAP - Math.max(0, hostBytes)) * share);
  }

  private void measure() {
    long used = HeapGauge.used();
    if (used < lastUsed || untilCollection.get() == null) {
      untilCollection = new WeakReference<>(new Object());
      collections++;
      hostBytes = (used < SLIGHT_USE ? used : Math.min(used, HeapGauge.survived())) - reserved;
    }
    lastUsed = used;
  }
}
