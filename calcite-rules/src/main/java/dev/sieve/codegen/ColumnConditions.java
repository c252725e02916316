package dev.sieve.codegen;

import dev.sieve.runtime.expr.Condition;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Has no caller but {@link Codegen#condition}, which has none. */
final class ColumnConditions {
  private ColumnConditions() {}

  @SuppressWarnings("UnusedVariable")
  static @Nullable Condition of(RexNode predicate, RelNode input, Codegen codegen) {
    return null;
  }
}
