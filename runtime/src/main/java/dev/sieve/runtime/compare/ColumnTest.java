package dev.sieve.runtime.compare;

import dev.sieve.runtime.batch.Column;
import dev.sieve.runtime.flow.Condition;

/** A test of one column's values that is UNKNOWN for NULL. It belongs to one stream. */
@FunctionalInterface
public interface ColumnTest {
  /** Writes a truth value for each of the selected rows. */
  void apply(Column values, int[] rows, int count, byte[] truth);

  /** Applies a test to a column of each batch, or once to each entry of its dictionary. */
  static Condition.Evaluator evaluator(int column, ColumnTest test) {
    return new EntryEvaluator(column, test);
  }
}
