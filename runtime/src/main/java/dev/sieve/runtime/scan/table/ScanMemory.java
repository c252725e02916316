package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.scan.types.Origin;

/**
 * Counts what a scan holds on the heap, such as decoded pages, in the budget that all queries
 * share. The query's own limit leaves it out, because a file's writer chose those sizes and nothing
 * can spill them. Any thread may use it.
 */
public final class ScanMemory implements Resource {
  private final MemoryBudget.Reservation reservation;
  private long bytes;
  private boolean closed;

  ScanMemory(MemoryBudget budget) {
    this.reservation = budget.reserve();
  }

  /** An account for a read that is no part of a query. */
  public static ScanMemory ofHeap() {
    return new ScanMemory(newBudget());
  }

  static MemoryBudget newBudget() {
    return new MemoryBudget(Long.MAX_VALUE);
  }

  /** Call it before allocating, and with a negative size after. It throws if there is no room. */
  public synchronized void add(long more, Origin origin) {
    if (closed) {
      return;
    }
    try {
      reservation.resize(bytes + more);
    } catch (SieveException e) {
      throw new SieveException(
          e.reason(),
          origin.message(
              "the Java heap has no room for another %s of it. Raise -Xmx"
                  .formatted(MemoryBudget.format(more))),
          e);
    }
    bytes += more;
  }

  @Override
  public synchronized void close() {
    closed = true;
    reservation.close();
  }
}
