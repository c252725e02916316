package dev.sieve.logical.stats;

import org.jspecify.annotations.Nullable;

/**
 * A table that can describe its columns. The planner finds it with {@code RelOptTable.unwrap}, and
 * takes the number of rows from the table's {@code Statistic}.
 */
public interface TableStatistics {
  /**
   * The statistics of the column at this index of the table's row type, or null if there are none.
   *
   * <p>The planner asks only about columns that a statement joins, filters or groups by, and asks
   * again for each statement. So compute each column when it is first asked for, and keep it for as
   * long as the data stays the same. Several threads may ask at once.
   */
  @Nullable ColumnStatistics columnStatistics(int column);
}
