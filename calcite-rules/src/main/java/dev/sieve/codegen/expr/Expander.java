package dev.sieve.codegen.expr;

import com.google.common.collect.Sets;
import dev.sieve.scalar.Fallibility;
import dev.sieve.scalar.FunctionTable;
import dev.sieve.scalar.KeyTypes;
import dev.sieve.scalar.OperatorAlias;
import dev.sieve.scalar.Volatility;
import dev.sieve.scalar.corrected.DistinctTests;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambda;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/**
 * Spells some operators with others, so that they need no kernel. An operand that is then repeated
 * is still computed once.
 *
 * <pre>
 * SEARCH(x, [1..5])            x &gt;= 1 AND x &lt;= 5
 * COALESCE(x, y)               CASE WHEN x IS NOT NULL THEN x ELSE y END
 * x IS NOT DISTINCT FROM y     (x = y) IS TRUE OR (x IS NULL AND y IS NULL)
 * x + 1 / y, for y NOT NULL    CASE WHEN x IS NOT NULL THEN x + 1 / y END
 * </pre>
 *
 * <p>The last is what Calcite's generated code comes to, so a NULL guards a division here too.
 */
final class Expander extends RexShuttle {
  private static final Set<SqlKind> STRICT =
      Sets.union(
          SqlKind.BINARY_ARITHMETIC, Sets.union(SqlKind.ORDER_COMPARISON, SqlKind.BINARY_EQUALITY));

  private final RexBuilder rex;
  private final Dependencies dependencies = new Dependencies();

  Expander(RexBuilder rex) {
    this.rex = rex;
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexCall call = OperatorAlias.resolve((RexCall) super.visitCall(original));
    if (FunctionTable.comparesUntypedNull(call)) {
      return rex.makeNullLiteral(call.getType());
    } else if (!dependencies.isPure(call)) {
      return call.isA(SqlKind.AND) || call.isA(SqlKind.OR) ? nullTestsFirst(call) : call;
    }
    return switch (call.getKind()) {
      case SEARCH -> search(call);
      case COALESCE -> coalesce(call);
      case CASE -> withoutDeadBranches(call);
      case IS_NOT_DISTINCT_FROM, IS_DISTINCT_FROM -> notDistinct(call);
      default -> call.isA(STRICT) && call.getOperands().size() == 2 ? guarded(call) : call;
    };
  }

  @Override
  public RexNode visitLambda(RexLambda lambda) {
    return lambda;
  }

  /**
   * Calcite's code has this order too, and a host's function that takes a primitive relies on it.
   */
  private static RexNode nullTestsFirst(RexCall junction) {
    Comparator<RexNode> order =
        Comparator.comparing(
            test ->
                !((test.isA(SqlKind.IS_NULL) || test.isA(SqlKind.IS_NOT_NULL))
                    && Fallibility.isHarmless(test)));
    return Volatility.isDeterministic(junction)
        ? junction.clone(junction.getType(), junction.operands.stream().sorted(order).toList())
        : junction;
  }

  /** Calcite's code generator expands a Sarg in this way too, which settles NaN and NULL. */
  private RexNode search(RexCall call) {
    return RexUtil.expandSearch(rex, null, call);
  }

  private RexNode coalesce(RexCall call) {
    List<RexNode> branches = new ArrayList<>();
    for (RexNode operand : Util.skipLast(call.getOperands())) {
      branches.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, operand));
      branches.add(operand);
    }
    branches.add(Util.last(call.getOperands()));
    return rex.makeCall(call.getType(), SqlStdOperatorTable.CASE, branches);
  }

  private RexNode notDistinct(RexCall call) {
    return KeyTypes.order(call.operands.get(0).getType(), call.operands.get(1).getType()) == null
        ? call
        : DistinctTests.withEquals(rex, call);
  }

  /**
   * Calcite spells SUBSTR(x, 1, 5) with a CASE for a start that is negative, which reads all of x.
   */
  private RexNode withoutDeadBranches(RexCall call) {
    List<RexNode> operands = call.getOperands();
    List<RexNode> live = new ArrayList<>();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      if (!isNeverTrue(operands.get(i))) {
        live.addAll(operands.subList(i, i + 2));
      }
    }
    RexNode otherwise = Util.last(operands);
    live.add(otherwise);
    if (live.size() == 1) {
      return SqlTypeUtil.equalSansNullability(otherwise.getType(), call.getType())
          ? otherwise
          : call;
    }
    return live.size() == operands.size() ? call : call.clone(call.getType(), live);
  }

  private static boolean isNeverTrue(RexNode condition) {
    return condition.isAlwaysFalse()
        || (condition instanceof RexCall less
            && less.isA(SqlKind.LESS_THAN)
            && Objects.equals(Functions.integer(less.getOperands().get(1)), 1)
            && isPositiveLength(less.getOperands().get(0)));
  }

  /** Whether it is a string's length plus some small positive literals. */
  private static boolean isPositiveLength(RexNode node) {
    if (!(node instanceof RexCall sum
        && (sum.isA(SqlKind.PLUS) || sum.isA(SqlKind.CHECKED_PLUS)))) {
      return false;
    }
    int first = sum.getOperands().get(0) instanceof RexLiteral ? 0 : 1;
    Integer term = Functions.integer(sum.getOperands().get(first));
    RexNode rest = sum.getOperands().get(1 - first);
    return term != null
        && term > 0
        && term <= Short.MAX_VALUE
        && (isPositiveLength(rest)
            || (rest instanceof RexCall length
                && length.getOperator().equals(SqlStdOperatorTable.CHAR_LENGTH)));
  }

  private RexNode guarded(RexCall call) {
    for (int i = 0; i < 2; i++) {
      RexNode guard = call.getOperands().get(i);
      RexNode other = call.getOperands().get(1 - i);
      if (guard.getType().isNullable()
          && !other.getType().isNullable()
          && !SqlTypeUtil.isDecimal(other.getType())
          && !dependencies.isConstant(other)
          && !Fallibility.isHarmless(other)) {
        return rex.makeCall(
            call.getType(),
            SqlStdOperatorTable.CASE,
            List.of(
                rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, guard),
                call,
                rex.makeNullLiteral(call.getType())));
      }
    }
    return call;
  }
}
