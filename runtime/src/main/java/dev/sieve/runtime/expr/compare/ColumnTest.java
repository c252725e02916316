package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.dictionary.EntryCondition;
import dev.sieve.runtime.vector.Column;

/** A test of one column's values that is UNKNOWN for NULL. It belongs to one stream. */
@FunctionalInterface
public interface ColumnTest {
  /** Writes a truth value for each of the selected rows. */
  void apply(Column values, int[] rows, int count, byte[] truth);

  /** Applies a test to a column of each batch, or once to each entry of its dictionary. */
  static Condition.Evaluator evaluator(int column, ColumnTest test) {
    return EntryCondition.evaluator(
        column,
        (batch, truth) -> test.apply(batch.column(column), batch.rows(), batch.size(), truth));
  }
}
