package dev.sieve.optimizer.workaround;

import dev.sieve.logical.JoinParts;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import dev.sieve.logical.context.Plans;
import dev.sieve.scalar.HiddenComparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Hides a comparison of floating-point numbers from Calcite's simplifier, wherever that could
 * negate it or join it with its opposite.
 *
 * <p>The fault: the simplifier takes numbers to be totally ordered. It turns {@code NOT (x < y)}
 * into {@code x >= y}, and both {@code x < 1 OR x >= 1} and {@code x = x} into {@code x IS NOT
 * NULL}. Each is wrong for NaN.
 *
 * <p>A plain condition of a filter or a join stays as it is, for scans and adapters to use.
 */
public final class FloatOrder {
  private final RexBuilder rex;

  /** Whether an adapter has all of the data, so that its database's rules hold. */
  private final boolean remote;

  private FloatOrder(RexBuilder rex, boolean remote) {
    this.rex = rex;
    this.remote = remote;
  }

  /** Hides the comparisons that need it, and reveals all others. */
  public static RelNode mend(RelNode plan) {
    RelNode rel = Plans.mapInputs(Nodes.mapSubQueries(plan, FloatOrder::mend), FloatOrder::mend);
    if (Nodes.expressions(rel).stream().allMatch(expression -> operands(expression).isEmpty())) {
      return rel;
    }
    FloatOrder order =
        new FloatOrder(
            Nodes.rex(rel),
            !Plans.anyNode(rel, node -> node.getInputs().isEmpty() && Sources.isLocal(node)));
    boolean condition = rel instanceof Filter || JoinParts.of(rel) != null;
    return rel.accept(order.new Walk(condition));
  }

  /**
   * Returns the comparison, or the comparisons of a BETWEEN, hidden if they are of such numbers.
   */
  public static RexNode hide(RexBuilder rex, RexNode node) {
    if (node instanceof RexCall call
        && (call.isA(SqlKind.AND) || call.isA(SqlKind.OR) || call.isA(SqlKind.NOT))) {
      List<RexNode> operands = call.operands.stream().map(operand -> hide(rex, operand)).toList();
      return operands.equals(call.operands) ? call : call.clone(call.getType(), operands);
    }
    return node instanceof RexCall call && isAtRisk(call) ? HiddenComparison.of(rex, call) : node;
  }

  /** Whether some value of the expression could be NaN. */
  public static boolean mayBeNan(RexNode value) {
    return SqlTypeUtil.isApproximateNumeric(value.getType())
        && !(value instanceof RexLiteral)
        && !(value.isA(SqlKind.CAST)
            && SqlTypeUtil.isNumeric(((RexCall) value).operands.get(0).getType())
            && !mayBeNan(((RexCall) value).operands.get(0)));
  }

  private static boolean isAtRisk(RexCall call) {
    return (call.isA(SqlKind.ORDER_COMPARISON)
            || (call.isA(SqlKind.BINARY_EQUALITY) && isReflexive(call)))
        && call.operands.stream().anyMatch(FloatOrder::mayBeNan)
        && call.operands.stream().allMatch(operand -> SqlTypeUtil.isNumeric(operand.getType()));
  }

  private static boolean isReflexive(RexCall comparison) {
    return comparison.operands.get(0).equals(comparison.operands.get(1));
  }

  /** Returns what may be NaN in the comparisons of an expression, once for each comparison. */
  private static List<RexNode> operands(RexNode expression) {
    List<RexNode> found = new ArrayList<>();
    expression.accept(
        new RexVisitorImpl<Boolean>(true) {
          @Override
          public Boolean visitCall(RexCall call) {
            RexCall plain = (RexCall) HiddenComparison.revealed(call);
            if (isAtRisk(plain)) {
              plain.operands.stream().filter(FloatOrder::mayBeNan).forEach(found::add);
            }
            visitEach(call.operands);
            return true;
          }
        });
    return found;
  }

  /** Visits an expression, of which only TRUE matters if it is {@code plain}. */
  private final class Walk extends RexShuttle {
    private final boolean plain;

    Walk(boolean plain) {
      this.plain = plain;
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subQuery) {
      return plain ? subQuery.accept(new Walk(false)) : super.visitSubQuery(subQuery);
    }

    @Override
    public RexNode visitCall(RexCall original) {
      RexCall call = (RexCall) HiddenComparison.revealed(original);
      // What stands before a sub-query is negated to guard it.
      boolean guards =
          (call.isA(SqlKind.OR) || call.isA(SqlKind.CASE)) && Scalars.hasSubQuery(call);
      List<RexNode> compared = call.isA(SqlKind.OR) ? operands(call) : List.of();
      List<RexNode> operands = new ArrayList<>();
      for (RexNode operand : call.operands) {
        boolean safe =
            switch (call.getKind()) {
              case AND, IS_TRUE -> plain;
              case OR -> plain && !hasOpposite(HiddenComparison.revealed(operand), compared);
              case CASE -> !SqlTypeUtil.isBoolean(call.getType());
              default -> false;
            };
        operands.add(operand.accept(new Walk(safe && !guards)));
      }
      RexCall visited =
          operands.equals(call.operands) ? call : call.clone(call.getType(), operands);
      RexNode result =
          isAtRisk(visited) && !remote && (!plain || isReflexive(visited))
              ? HiddenComparison.of(rex, visited)
              : visited;
      return result.equals(original) ? original : result;
    }

    /** Whether a branch of an OR is a comparison whose operand another branch compares too. */
    private static boolean hasOpposite(RexNode branch, List<RexNode> compared) {
      return branch instanceof RexCall call
          && isAtRisk(call)
          && call.operands.stream()
              .anyMatch(operand -> Collections.frequency(compared, operand) > 1);
    }
  }
}
