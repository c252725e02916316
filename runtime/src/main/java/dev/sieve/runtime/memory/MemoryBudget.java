package dev.sieve.runtime.memory;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.SieveException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for the sets, tables and retained rows of one execution.
 *
 * <p>Two things refuse memory. The limit, if one is set, is compared with estimates. The heap is
 * watched directly, because an estimate cannot tell the values that a query keeps alive from those
 * that their table holds anyway.
 */
public final class MemoryBudget {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  private static final int GAMBLE_SHARE = 32;

  private final long limit;
  private final HeapWatch heap = new HeapWatch(HEAP);
  private final Deque<Spare> spares = new ArrayDeque<>();
  private long used;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** The most that the query could hold. */
  public long capacity() {
    return Math.min(limit, HEAP);
  }

  /** The most that one structure may take on a guess about the rows to come. */
  public long stake() {
    return capacity() / GAMBLE_SHARE;
  }

  public synchronized long used() {
    return used;
  }

  /** Starts an empty reservation for something that the query cannot do without. */
  public Reservation reserve() {
    return new Reservation();
  }

  /**
   * Reserves memory for something that only makes the query faster.
   *
   * @param drop lets go of the structure, when something that is needed wants its memory
   * @return null if there is no room
   */
  public synchronized @Nullable Resource reserveOptional(long bytes, Runnable drop) {
    if (!fits(bytes)) {
      return null;
    }
    used += bytes;
    Spare spare = new Spare(bytes, drop);
    spares.push(spare);
    return spare;
  }

  /** Whether the limit leaves room for this many more bytes. */
  public synchronized boolean fits(long bytes) {
    return bytes <= limit - used;
  }

  /** The error for a query that has filled the heap. */
  public SieveException heapIsFull(@Nullable OutOfMemoryError cause) {
    return new SieveException(
        SieveException.Reason.OUT_OF_MEMORY,
        "The query's sets, hash tables and retained rows do not fit in the Java heap ("
            + format(HEAP)
            + "), which bounds sieve.memoryLimit. Raise -Xmx, or join fewer rows",
        cause);
  }

  private synchronized void change(long bytes) {
    if (bytes > 0) {
      while (!fits(bytes) && !spares.isEmpty()) {
        spares.getFirst().close();
      }
      if (!fits(bytes)) {
        throw new SieveException(
            SieveException.Reason.OUT_OF_MEMORY,
            "The query's sets, hash tables and retained rows need more than sieve.memoryLimit ("
                + format(limit)
                + "). Raise sieve.memoryLimit, or join fewer rows");
      }
      if (heap.isNearlyFull(used + bytes)) {
        throw heapIsFull(null);
      }
    }
    used += bytes;
    if (used == 0) {
      heap.release();
    }
  }

  private static String format(long bytes) {
    return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes + " bytes";
  }

  /** The memory of one structure. Resize it before allocating. */
  public final class Reservation implements Resource {
    private long bytes;

    private Reservation() {}

    public long bytes() {
      return bytes;
    }

    /** Sets the size, or throws a {@link SieveException} that names the limit. */
    public void resize(long newBytes) {
      change(newBytes - bytes);
      bytes = newBytes;
    }

    @Override
    public void close() {
      resize(0);
    }
  }

  private final class Spare implements Resource {
    private final long bytes;
    private final Runnable drop;

    Spare(long bytes, Runnable drop) {
      this.bytes = bytes;
      this.drop = drop;
    }

    @Override
    public void close() {
      synchronized (MemoryBudget.this) {
        if (spares.remove(this)) {
          drop.run();
          change(-bytes);
        }
      }
    }
  }
}
