package dev.sieve.codegen;

import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.runtime.expr.Condition;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Leads {@link Codegen#condition} to the expression compiler. */
final class ColumnConditions {
  private ColumnConditions() {}

  static @Nullable Condition of(RexNode predicate, RelNode input, Codegen codegen) {
    return new ExpressionCompiler(codegen).condition(input.getRowType(), predicate);
  }
}
