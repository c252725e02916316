package dev.sieve.optimizer.finetime;

import java.util.Map;
import org.apache.calcite.schema.Table;

/**
 * A table that may hold times with more digits than it declares. The planner finds it with {@code
 * RelOptTable.unwrap}.
 */
public interface FineTimeTable {
  /** For each such column by its index, the digits that it has beyond milliseconds. */
  Map<Integer, Integer> finerDigits();

  /** This table, with those columns as DECIMAL milliseconds of a scale that holds their digits. */
  Table withExactTimes(int scale);
}
