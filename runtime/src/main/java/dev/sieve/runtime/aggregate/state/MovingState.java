package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/**
 * The state of a window's frame, which rows enter and leave in any order. It sees no row with a
 * NULL argument.
 */
public interface MovingState {
  /**
   * Adds a row.
   *
   * @param position its place in the window's order, which no other row in the state has
   */
  void add(Column[] columns, int row, long position);

  /** Takes out the row that was added with this position. */
  void remove(Column[] columns, int row, long position);

  @Nullable Object result();

  long bytes();
}
