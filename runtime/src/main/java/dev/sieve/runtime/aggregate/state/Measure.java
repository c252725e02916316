package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;

/** An aggregate function of some columns. Rows in which one of them is NULL do not count. */
public sealed interface Measure {
  /** COUNT. With no column, it counts all rows. */
  record Count(List<Integer> columns) implements Measure {}

  /**
   * SUM, AVG or a variance.
   *
   * @param boxed the class of the result
   * @param zeroIfEmpty whether no values give zero, and not NULL
   */
  record Arithmetic(
      Formula formula, Operand operand, NumberType type, ValueType boxed, boolean zeroIfEmpty)
      implements Measure {
    /** Whether it must know how many values there are. */
    boolean needsCount() {
      return formula != Formula.SUM || !zeroIfEmpty;
    }
  }

  /** A column of numbers. */
  record Operand(int column, NumberType type) {}

  /**
   * MIN or MAX.
   *
   * @param boxed the class of the values
   * @param scale that of a DECIMAL, or zero
   */
  record Extreme(int column, boolean greatest, ValueOrder order, ValueType boxed, int scale)
      implements Measure {}

  /**
   * The value of a scalar sub-query, which may be NULL. To read that of several rows is an error.
   */
  record SingleValue(int column) implements Measure {}
}
