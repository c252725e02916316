package dev.sieve.runtime.memory;

/** How urgently a structure asks for memory. */
public enum Claim {
  /** A refusal is reported, and the structure's owner spills. */
  TRY,
  /** A refusal fails the query. */
  NEED,
  /**
   * The structure is the least with which a spilling operator can go on, so it may exceed the
   * budget by a little. Beyond that a refusal fails the query.
   */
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
