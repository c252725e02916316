package dev.sieve.optimizer.workaround;

import dev.sieve.logical.DeepShuttle;
import dev.sieve.logical.Scalars;
import dev.sieve.scalar.NullQuotients;
import java.util.List;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Types arithmetic as NOT NULL if its operands simplify to that. Calcite would simplify them and
 * keep the nullable type, and then fail an assertion when it meets a null test of the result.
 */
public final class ArithmeticTypes extends DeepShuttle {
  private final RexBuilder rex;
  private final RexSimplify simplifier;

  public ArithmeticTypes(RexBuilder rex) {
    this.rex = rex;
    this.simplifier = new RexSimplify(rex, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR);
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = NullQuotients.fold(rex, super.visitCall(original));
    if (!(visited instanceof RexCall call)
        || !call.isA(SqlKind.BINARY_ARITHMETIC)
        || !call.getType().isNullable()
        || Strong.policy(call) != Strong.Policy.ANY) {
      return visited;
    }
    // Arithmetic beneath has had its turn, so a long sum is not simplified once for each term.
    List<RexNode> operands =
        call.operands.stream()
            .map(o -> o.isA(SqlKind.BINARY_ARITHMETIC) ? o : simplifier.simplify(o))
            .toList();
    if (operands.stream().anyMatch(operand -> operand.getType().isNullable())) {
      return call;
    }
    RelDataType notNull = rex.getTypeFactory().createTypeWithNullability(call.getType(), false);
    return Scalars.fit(rex, call.clone(notNull, operands), call.getType());
  }
}
