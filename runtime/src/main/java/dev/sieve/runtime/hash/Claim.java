package dev.sieve.runtime.hash;

import dev.sieve.runtime.memory.MemoryBudget;

/** How urgently a table asks for memory. */
public enum Claim {
  /** A refusal is reported, and the table's user spills. */
  TRY,
  /** A refusal fails the query. */
  NEED,
  /** The table is the least with which a spilling operator can go on, so it is not refused. */
  OVERDRAW;

  /** Sets the size of a reservation. Only {@link #TRY} ever returns false. */
  public boolean resize(MemoryBudget.Reservation memory, long bytes) {
    switch (this) {
      case TRY -> {
        return memory.tryResize(bytes);
      }
      case NEED -> memory.resize(bytes);
      case OVERDRAW -> memory.overdraw(bytes);
    }
    return true;
  }
}
