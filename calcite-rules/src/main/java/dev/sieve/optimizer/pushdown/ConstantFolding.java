package dev.sieve.optimizer.pushdown;

import dev.sieve.scalar.ExactLiterals;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.KeyKind;
import dev.sieve.scalar.LiteralArithmetic;
import dev.sieve.scalar.Volatility;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Replaces the constant parts of a condition by literals.
 *
 * <pre>d &lt; DATE '1998-01-01' + INTERVAL '1' YEAR  becomes  d &lt; DATE '1999-01-01'</pre>
 *
 * <p>Calcite compiles a class to evaluate a constant, which takes milliseconds, so the usual ones
 * are left to {@link LiteralArithmetic}. A constant that fails stays, and fails if it is reached.
 * So does one that no literal of its type holds.
 */
final class ConstantFolding extends RexShuttle {
  private final RexBuilder rex;
  private final RexExecutor executor;

  ConstantFolding(RelOptCluster cluster) {
    this.rex = cluster.getRexBuilder();
    this.executor =
        Objects.requireNonNullElse(cluster.getPlanner().getExecutor(), RexUtil.EXECUTOR);
  }

  /** The conjuncts of the folded conditions. */
  List<RexNode> fold(List<RexNode> conditions) {
    return conditions.stream()
        .flatMap(c -> RelOptUtil.conjunctions(c.accept(this)).stream())
        .toList();
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call) || !isConstant(call)) {
      return visited;
    }
    if (call.isA(SqlKind.BINARY_COMPARISON) || call.isA(SqlKind.SEARCH)) {
      call = call.clone(call.getType(), call.operands.stream().map(this::unsignedZero).toList());
    }
    RexNode value = LiteralArithmetic.evaluate(rex, call);
    if (value != null) {
      return value;
    }

    List<RexNode> reduced = new ArrayList<>();
    executor.reduce(new ExactLiterals(rex), List.of(call), reduced);
    RexNode result = RexUtil.removeNullabilityCast(rex.getTypeFactory(), reduced.get(0));
    return result instanceof RexLiteral
            && SqlTypeUtil.equalSansNullability(result.getType(), call.getType())
        ? result
        : call;
  }

  /** Calcite tells the two zeros apart when it compares constants. */
  private RexNode unsignedZero(RexNode operand) {
    return operand instanceof RexLiteral literal
            && literal.getValue() instanceof Double number
            && number == 0
        ? rex.makeApproxLiteral(BigDecimal.ZERO, operand.getType())
        : operand;
  }

  private static boolean isConstant(RexCall call) {
    RelDataType type = call.getType();
    return call.operands.stream().allMatch(RexLiteral.class::isInstance)
        && FunctionTable.volatility(call) == Volatility.IMMUTABLE
        && KeyKind.of(type) != KeyKind.OPAQUE;
  }
}
