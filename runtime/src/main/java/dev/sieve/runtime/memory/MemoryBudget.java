package dev.sieve.runtime.memory;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.SieveException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for the sets, tables and kept rows of one execution, within {@code sieve.memoryLimit}
 * and the budget that all queries share.
 *
 * <p>When memory is short, optional structures go first. Then the largest holders spill: a holder
 * may grow only while it leaves free half of what it would hold, so the more it has, the sooner it
 * is refused, and the operators and queries that start later still find room.
 */
public final class MemoryBudget {
  /** A holder that can spill may have this many bytes for each that it leaves free. */
  private static final int HELD_PER_FREE = 2;

  /** One structure may take one part in this many of the memory on a guess. */
  private static final int GUESS_SHARE = 32;

  private final long limit;
  private final boolean spills;
  private final HeapLease lease = new HeapLease();
  private final Deque<Spare> spares = new ArrayDeque<>();
  private long used;

  /** Creates the budget of a query that cannot spill. */
  public MemoryBudget(long limit) {
    this(limit, false);
  }

  public MemoryBudget(long limit, boolean spills) {
    this.limit = limit;
    this.spills = spills;
  }

  /** The most that the query could hold, if it were alone. */
  public long capacity() {
    return Math.min(limit, HeapBudget.HEAP);
  }

  /** About how much more the query could hold now. */
  public synchronized long available() {
    return Math.max(0, Math.min(limit - used, HeapBudget.SHARED.free()));
  }

  /** The most that one structure may take on a guess about the rows to come. */
  public long stake() {
    return capacity() / GUESS_SHARE;
  }

  public synchronized long used() {
    return used;
  }

  /** Starts an empty reservation, for a holder of its own. */
  public Reservation reserve() {
    return new Reservation(null);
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
    change(bytes);
    Spare spare = new Spare(bytes, drop);
    spares.push(spare);
    return spare;
  }

  /** Whether there is room for this many more bytes, without anything having to go. */
  public synchronized boolean fits(long bytes) {
    return bytes <= limit - used && lease.couldCover(used + bytes);
  }

  /** The error for a query that has filled the heap. */
  public SieveException heapIsFull(@Nullable OutOfMemoryError cause) {
    return new SieveException(
        SieveException.Reason.OUT_OF_MEMORY,
        "The query's sets, hash tables and retained rows do not fit in the Java heap ("
            + format(HeapBudget.HEAP)
            + "), which bounds sieve.memoryLimit. Raise -Xmx, or join fewer rows",
        cause);
  }

  /** A size, for an error message. */
  public static String format(long bytes) {
    return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes + " bytes";
  }

  /** Drops optional structures until there is room for this many bytes, with {@code spare} left. */
  private boolean makeRoom(long bytes, long spare, boolean needed) {
    while (bytes + spare > limit - used || !lease.tryCover(used + bytes, spare, needed)) {
      if (spares.isEmpty()) {
        return false;
      }
      spares.getFirst().close();
    }
    return true;
  }

  private SieveException refusal(long bytes) {
    return bytes <= limit - used
        ? heapIsFull(null)
        : new SieveException(
            SieveException.Reason.OUT_OF_MEMORY,
            "The query's sets, hash tables and retained rows need more than sieve.memoryLimit ("
                + format(limit)
                + "). Raise sieve.memoryLimit, or join fewer rows");
  }

  private void change(long bytes) {
    used += bytes;
    lease.cover(used);
  }

  /** The memory of one structure. Resize it before allocating. Any thread may do so. */
  public final class Reservation implements Resource {
    private final Reservation holder;
    private volatile long bytes;

    /** Of a holder: its own bytes, and those of all its parts. */
    private long total;

    private Reservation(@Nullable Reservation holder) {
      this.holder = holder == null ? this : holder;
    }

    /** Another empty reservation of the same holder, whose parts are judged by their sum. */
    public Reservation part() {
      return new Reservation(holder);
    }

    public long bytes() {
      return bytes;
    }

    /** Sets the size of something that cannot spill, or throws an error that names the limit. */
    public void resize(long newBytes) {
      synchronized (MemoryBudget.this) {
        if (newBytes > bytes && !makeRoom(newBytes - bytes, 0, true)) {
          throw refusal(newBytes - bytes);
        }
        set(newBytes);
      }
    }

    /**
     * Sets the size of something that can spill. If the query may not spill, this is {@link
     * #resize}.
     *
     * @return false, with nothing changed, if the holder must spill instead
     */
    public boolean tryResize(long newBytes) {
      if (!spills) {
        resize(newBytes);
        return true;
      }
      synchronized (MemoryBudget.this) {
        long more = newBytes - bytes;
        if (more > 0 && !makeRoom(more, (holder.total + more) / HELD_PER_FREE, false)) {
          return false;
        }
        set(newBytes);
        return true;
      }
    }

    /**
     * Sets the size of the little without which a spilling operator cannot go on, such as one
     * batch. It is never refused, unless the query may not spill.
     */
    public void overdraw(long newBytes) {
      if (spills) {
        set(newBytes);
      } else {
        resize(newBytes);
      }
    }

    @Override
    public void close() {
      set(0);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the budget's lock.
    private void set(long newBytes) {
      synchronized (MemoryBudget.this) {
        change(newBytes - bytes);
        holder.total += newBytes - bytes;
        bytes = newBytes;
      }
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
