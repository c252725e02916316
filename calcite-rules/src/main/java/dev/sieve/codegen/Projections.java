package dev.sieve.codegen;

import dev.sieve.codegen.expr.ExpressionCompiler;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Leads to the expression compiler. */
public final class Projections {
  private Projections() {}

  public static ImmutableBitSet inputsOf(List<RexNode> expressions, ImmutableBitSet needed) {
    return ExpressionCompiler.inputsOf(expressions, needed);
  }

  public static Operator implement(
      Codegen codegen,
      Operator input,
      RelDataType inputType,
      List<RexNode> expressions,
      ImmutableBitSet needed) {
    return new ExpressionCompiler(codegen).project(input, inputType, expressions, needed);
  }
}
