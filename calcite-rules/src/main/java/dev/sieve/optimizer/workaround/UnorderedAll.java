package dev.sieve.optimizer.workaround;

import com.google.common.collect.ImmutableList;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Scalars;
import dev.sieve.logical.Sources;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Makes {@code x > ALL (q)} FALSE where {@code x} or a value of {@code q} is NaN.
 *
 * <p>The fault: Calcite converts it to {@code NOT (x <= SOME (q))}, and NaN passes neither
 * comparison. So a second test asks for a pair with a NaN in it, by a flag that is 1 for NaN:
 *
 * <pre>
 * NOT (x &lt;= SOME (q)) AND NOT (1 - flag(x) &lt;= SOME (SELECT flag(v) FROM q))
 * </pre>
 *
 * <p>For rows it becomes {@code FALSE NOT IN (SELECT x > v FROM q)}.
 */
public final class UnorderedAll {
  private UnorderedAll() {}

  /**
   * Mends what Calcite has converted an ALL to.
   *
   * @param outer makes a value of the outer row available inside the sub-query
   */
  public static RexNode mend(RexBuilder rex, RexNode all, UnaryOperator<RexNode> outer) {
    if (!(all instanceof RexCall not
            && not.isA(SqlKind.NOT)
            && not.operands.get(0) instanceof RexSubQuery some
            && some.op instanceof SqlQuantifyOperator quantifier)
        || !quantifier.comparisonKind.belongsTo(SqlKind.ORDER_COMPARISON)
        || !Sources.isLocal(some.rel)) {
      return all;
    }
    RexNode operand = some.operands.get(0);
    RexNode value = Nodes.field(some.rel, 0);
    if (Scalars.concat(some.operands, Nodes.fields(some.rel)).stream()
        .noneMatch(FloatOrder::mayBeNan)) {
      return all;
    } else if (some.operands.size() > 1) {
      RexNode holds =
          new RowComparisons(rex)
              .compare(
                  RelOptUtil.op(quantifier.comparisonKind.negateNullSafe(), quantifier),
                  some.operands.stream().map(outer).toList(),
                  Nodes.fields(some.rel));
      return rex.makeCall(
          SqlStdOperatorTable.NOT,
          RexSubQuery.in(
              Nodes.project(DecidingRows.of(some, some.rel, true), List.of(holds)),
              ImmutableList.of(rex.makeLiteral(false))));
    }
    RexNode unordered =
        RexSubQuery.some(
            Nodes.project(some.rel, List.of(flag(rex, value, 1))),
            ImmutableList.of(flag(rex, operand, 0)),
            SqlStdOperatorTable.SOME_LE);
    return rex.makeCall(
        SqlStdOperatorTable.AND, all, rex.makeCall(SqlStdOperatorTable.NOT, unordered));
  }

  /** Returns {@code forNan} for NaN, the other of 0 and 1 for a number, and NULL for NULL. */
  private static RexNode flag(RexBuilder rex, RexNode value, int forNan) {
    RexNode ordered = FloatOrder.hide(rex, rex.makeCall(SqlStdOperatorTable.EQUALS, value, value));
    return Scalars.onlyIf(
        rex,
        rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value),
        Scalars.choose(
            rex, ordered, Scalars.integer(rex, 1 - forNan), Scalars.integer(rex, forNan)));
  }
}
