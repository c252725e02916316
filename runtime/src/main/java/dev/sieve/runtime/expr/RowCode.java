package dev.sieve.runtime.expr;

import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** Generated code for one row of a batch, or for a pair of rows from the two sides of a join. */
public abstract class RowCode {
  /** Evaluates the expression. {@code functions} are those that the expression calls. */
  public abstract @Nullable Object apply(
      Column[] left, int leftRow, Column[] right, int rightRow, ScalarFunction[] functions);
}
