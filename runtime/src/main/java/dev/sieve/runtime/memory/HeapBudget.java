package dev.sieve.runtime.memory;

import java.lang.ref.WeakReference;

/**
 * The memory that all of Sieve's queries in a JVM share: most of the heap that the host leaves
 * free.
 *
 * <p>What the host holds is the heap in use less what the queries have reserved. That counts
 * garbage too, so the least figure since the last collection stands. Before a query is refused on
 * such a figure, the heap is collected, as the JDK does before it refuses direct memory.
 */
final class HeapBudget {
  static final long HEAP = Runtime.getRuntime().maxMemory();
  static final HeapBudget SHARED = new HeapBudget();

  /**
   * The rest of the free heap is for garbage, batches under way, Calcite's operators and the host.
   */
  private static final double SHARE_OF_FREE = 0.6;

  /**
   * Queries may always hold this much, so that they go on beside a host that has filled the heap.
   */
  private static final long LEAST_CAPACITY = HEAP / 64;

  /** Collections that only spare a spill take at most one part of the time in this many. */
  private static final int COLLECTION_SPACING = 20;

  private long reserved;
  private long hostBytes;
  private WeakReference<Object> untilCollection = new WeakReference<>(null);

  /**
   * The host's bytes after the last collection that was asked for, which stand until {@link
   * #trustedUntil}.
   */
  private long trustedHostBytes;

  private long trustedUntil = System.nanoTime();

  private HeapBudget() {}

  /**
   * Reserves memory, unless that would leave less than {@code spare} bytes of the budget.
   *
   * @param needed whether a refusal fails a query, and so is worth a collection at any time
   */
  synchronized boolean tryReserve(long bytes, long spare, boolean needed) {
    if (free() < bytes + spare
        && reserved + bytes + spare <= HEAP * SHARE_OF_FREE
        && (needed || !isTrusted())) {
      collect();
    }
    if (free() < bytes + spare) {
      return false;
    }
    reserved += bytes;
    return true;
  }

  /** Changes what is reserved, whatever is free. */
  synchronized void add(long bytes) {
    reserved += bytes;
  }

  /** What is left of the budget, by the figures at hand. It is negative if the host has grown. */
  synchronized long free() {
    if (untilCollection.get() == null) {
      untilCollection = new WeakReference<>(new Object());
      hostBytes = Long.MAX_VALUE;
    }
    hostBytes = Math.min(hostBytes, measureHost());
    long host = isTrusted() ? Math.min(hostBytes, trustedHostBytes) : hostBytes;
    return Math.max(LEAST_CAPACITY, (long) ((HEAP - host) * SHARE_OF_FREE)) - reserved;
  }

  private boolean isTrusted() {
    return System.nanoTime() - trustedUntil < 0;
  }

  private void collect() {
    long start = System.nanoTime();
    System.gc();
    long end = System.nanoTime();
    trustedHostBytes = measureHost();
    trustedUntil = end + (end - start) * COLLECTION_SPACING;
  }

  private long measureHost() {
    Runtime runtime = Runtime.getRuntime();
    return Math.max(0, runtime.totalMemory() - runtime.freeMemory() - reserved);
  }
}
