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

  /** The batches that spilling operators cannot do without may exceed the limit by this much. */
  private static final long OVERDRAFT = 16L * (1 << 20);

  /** About what the batches under way take, on one thread. */
  private static final long THREAD_BYTES = 4L * (1 << 20);

  /** Every buffer on the way of such a value has its size, or twice that under G1. */
  private static final long LONG_VALUE_BYTES = 1 << 18;

  private static final long THREAD_BYTES_WITH_LONG_VALUES = 3 * THREAD_BYTES;

  /** The threads of a query leave this many bytes of the budget free for each that they take. */
  private static final int FREE_PER_IN_FLIGHT = 4;

  private final long limit;
  private final boolean spills;
  private final HeapLease lease = new HeapLease();
  private final Deque<Spare> spares = new ArrayDeque<>();
  private long used;
  private long boxed;
  private long inFlight;
  private boolean hasLongValues;
  private int threads;
  private int mostThreads;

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
    return Math.min(limit, HeapGauge.HEAP);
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
    if (bytes > limit - used || !lease.tryCover(leased() + bytes, 0, Claim.TRY)) {
      return null;
    }
    change(bytes);
    Spare spare = new Spare(bytes, drop);
    spares.push(spare);
    return spare;
  }

  /** Whether there is room for this many more bytes, without anything having to go. */
  public synchronized boolean fits(long bytes) {
    return bytes <= limit - used && lease.couldCover(leased() + bytes);
  }

  /** Sets heap aside for the batches of one more thread, unless memory is too short for one. */
  public synchronized boolean tryAddThread() {
    if (!hasPlentyFor(threadBytes())) {
      return false;
    }
    mostThreads = Math.max(mostThreads, ++threads);
    return true;
  }

  /** Undoes {@link #tryAddThread}. */
  public synchronized void removeThread() {
    threads--;
    lease.shrink(leased());
  }

  /** Whether the shared budget has too little left for the threads that have been added. */
  public synchronized boolean hasTooManyThreads() {
    return HeapBudget.SHARED.free() < leased() - used;
  }

  /**
   * Sets heap aside for batches that threads work on ahead of their consumer, if there is plenty.
   * They do not count against the query's limit.
   */
  public synchronized boolean tryAddInFlight(long bytes) {
    if (!hasPlentyFor(bytes)) {
      return false;
    }
    inFlight += bytes;
    return true;
  }

  /** Undoes {@link #tryAddInFlight}. */
  public synchronized void removeInFlight(long bytes) {
    inFlight -= bytes;
    lease.shrink(leased());
  }

  /** Gives the query's part of the shared budget back, whatever is still reserved. */
  public synchronized void end() {
    lease.end();
    spares.clear();
  }

  /** The error for a query that has filled the heap. */
  public SieveException heapIsFull(@Nullable OutOfMemoryError cause) {
    return new SieveException(
        SieveException.Reason.OUT_OF_MEMORY,
        "The query's sets, hash tables and retained rows do not fit in the Java heap ("
            + format(HeapGauge.HEAP)
            + "), which bounds sieve.memoryLimit. Raise -Xmx, or join fewer rows",
        cause);
  }

  /** A size, for an error message. */
  public static String format(long bytes) {
    return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes + " bytes";
  }

  /** Drops optional structures until a holder that has so many bytes can have some more. */
  private boolean makeRoom(long more, long held, Claim claim) {
    long spare = claim == Claim.TRY ? (held + more) / HELD_PER_FREE : 0;
    long heapSpare = Math.min(spare, lease.onHeap(used + more) / HELD_PER_FREE);
    while (!spares.isEmpty()) {
      if (more + spare <= limit - used && lease.tryCover(leased() + more, heapSpare, Claim.TRY)) {
        return true;
      }
      spares.getFirst().close();
    }
    return more + spare - overdraft(claim) <= limit - used
        && lease.tryCover(leased() + more, heapSpare, claim);
  }

  private long overdraft(Claim claim) {
    return claim == Claim.OVERDRAW ? OVERDRAFT + THREAD_BYTES * mostThreads : 0;
  }

  private boolean hasPlentyFor(long bytes) {
    return lease.tryCover(
        leased() + bytes, FREE_PER_IN_FLIGHT * (leased() - used + bytes), Claim.TRY);
  }

  private long threadBytes() {
    return hasLongValues ? THREAD_BYTES_WITH_LONG_VALUES : THREAD_BYTES;
  }

  /** The caller's own batches count only if they have long values. */
  private long leased() {
    return used + inFlight + threadBytes() * (threads + (hasLongValues ? 1 : 0));
  }

  private SieveException refusal(long bytes, Claim claim) {
    return bytes - overdraft(claim) <= limit - used
        ? heapIsFull(null)
        : new SieveException(
            SieveException.Reason.OUT_OF_MEMORY,
            "The query's sets, hash tables and retained rows need more than sieve.memoryLimit ("
                + format(limit)
                + "). Raise sieve.memoryLimit, or join fewer rows");
  }

  private void change(long bytes) {
    used += bytes;
    hasLongValues &= used > 0;
    lease.shrink(leased());
  }

  /** The memory of one structure. Resize it before allocating. Any thread may do so. */
  public final class Reservation implements Resource {
    private final Reservation holder;
    private volatile long bytes;
    private long boxedBytes;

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
      resize(newBytes, Claim.NEED);
    }

    /**
     * Sets the size of something that can spill. If the query may not spill, this is {@link
     * #resize}.
     *
     * @return false, with nothing changed, if the holder must spill instead
     */
    public boolean tryResize(long newBytes) {
      return resize(newBytes, spills ? Claim.TRY : Claim.NEED);
    }

    /**
     * Sets the size of the little without which a spilling operator cannot go on: what one bounded
     * batch adds, once it has spilled all that it can. A query's overdrafts may together exceed its
     * limit by 16 MiB, and 4 MiB for each further thread. Beyond that, or if the heap is full, or
     * if the query may not spill, this throws as {@link #resize} does.
     */
    public void overdraw(long newBytes) {
      resize(newBytes, spills ? Claim.OVERDRAW : Claim.NEED);
    }

    /**
     * Says how much of the size that is set next is boxed values that exist already. Those that the
     * host holds too take nothing of the shared budget.
     */
    public void setBoxed(long newBytes) {
      synchronized (MemoryBudget.this) {
        boxed += newBytes - boxedBytes;
        boxedBytes = newBytes;
        lease.setBoxed(boxed);
      }
    }

    /**
     * Says how long the values may be that are copied here, so that room is left for their buffers.
     */
    public void expectValuesOf(long maxBytes) {
      if (maxBytes > LONG_VALUE_BYTES) {
        synchronized (MemoryBudget.this) {
          hasLongValues = true;
        }
      }
    }

    @Override
    public void close() {
      synchronized (MemoryBudget.this) {
        setBoxed(0);
        set(0);
      }
    }

    private boolean resize(long newBytes, Claim claim) {
      synchronized (MemoryBudget.this) {
        long more = newBytes - bytes;
        if (more > 0 && !makeRoom(more, holder.total, claim)) {
          if (claim == Claim.TRY) {
            return false;
          }
          throw refusal(more, claim);
        }
        set(newBytes);
        return true;
      }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the budget's lock.
    private void set(long newBytes) {
      change(newBytes - bytes);
      holder.total += newBytes - bytes;
      bytes = newBytes;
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
