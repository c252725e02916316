package dev.sieve.list;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.runtime.expr.Condition;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** Compiles a predicate that has lists in it, as any other is compiled. */
public record ListConditions(Codegen codegen, RelNode input, int nodeId) {
  public Condition of(RexNode predicate) {
    return new ExpressionCompiler(codegen).condition(input.getRowType(), predicate);
  }
}
