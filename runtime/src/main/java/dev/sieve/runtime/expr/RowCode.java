package dev.sieve.runtime.expr;

import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** Generated code for one row of a batch. */
public abstract class RowCode {
  /**
   * Evaluates the expression. {@code functions} are the runtime functions that it calls, and {@code
   * state} has the objects that it keeps from row to row.
   */
  public abstract @Nullable Object apply(
      Column[] columns, int row, ScalarFunction[] functions, Object[] state);
}
