package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** A value that is the same for every row of one run. */
@FunctionalInterface
public interface Constant {
  /** Computes the value, in the form that Calcite's operators give it. */
  @Nullable Object value(Context context);

  static Constant of(@Nullable Object literal) {
    return context -> literal;
  }

  /** Generated code that reads no column, such as a parameter with Calcite's conversion of it. */
  static Constant computed(RowExpression expression) {
    return context -> expression.open(context).apply(new Column[0], 0);
  }
}
