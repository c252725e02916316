package dev.sieve.codegen;

import dev.sieve.runtime.expr.ProjectOperator;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Implements a list of expressions over batches, computing only those that are not plain columns.
 */
public final class Projections {
  private Projections() {}

  /** The input fields that the needed expressions read. */
  public static ImmutableBitSet inputsOf(List<RexNode> expressions, ImmutableBitSet needed) {
    return RelOptUtil.InputFinder.bits(
        needed.asList().stream().map(expressions::get).toList(), null);
  }

  public static Operator implement(
      Codegen codegen,
      Operator input,
      RelDataType inputType,
      List<RexNode> expressions,
      ImmutableBitSet needed) {
    List<ProjectOperator.Output> outputs = new ArrayList<>();
    List<RexNode> computed = new ArrayList<>();
    for (RexNode expression : expressions) {
      ProjectOperator.Output output =
          needed.get(outputs.size()) ? pick(expression, codegen) : new ProjectOperator.Unused();
      if (output == null) {
        output = new ProjectOperator.Computed(computed.size());
        computed.add(expression);
      }
      outputs.add(output);
    }
    return new ProjectOperator(
        input,
        List.copyOf(outputs),
        computed.isEmpty() ? null : codegen.expressions(inputType, computed));
  }

  private static ProjectOperator.@Nullable Output pick(RexNode expression, Codegen codegen) {
    if (expression instanceof RexInputRef column) {
      return new ProjectOperator.Picked(column.getIndex(), null);
    }
    if (expression instanceof RexCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.getOperands().get(0) instanceof RexInputRef column
        && SqlTypeName.INT_TYPES.contains(column.getType().getSqlTypeName())
        && SqlTypeName.INT_TYPES.contains(cast.getType().getSqlTypeName())
        && ExpressionTraits.cannotFail(cast)) {
      return new ProjectOperator.Picked(
          column.getIndex(), KeyTypes.boxing(cast.getType(), codegen.typeFactory()));
    }
    return null;
  }
}
