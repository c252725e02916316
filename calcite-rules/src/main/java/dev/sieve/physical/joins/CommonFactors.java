package dev.sieve.physical.joins;

import com.google.common.collect.Iterables;
import dev.sieve.scalar.Fallibility;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Rewrites {@code (k AND a) OR (k AND b)} as {@code k AND (a OR b)}, which is the same in
 * three-valued logic too. Unlike {@link RexUtil#pullFactors}, it moves nothing past its guard.
 */
public final class CommonFactors {
  private CommonFactors() {}

  /**
   * Returns the condition as it is unless some OR in it has an equality of two columns in every
   * branch.
   */
  public static RexNode pull(RexBuilder rex, RexNode condition) {
    if (condition instanceof RexCall test && test.isA(SqlKind.IS_TRUE)) {
      RexNode pulled = pull(rex, test.getOperands().get(0));
      return pulled.equals(test.getOperands().get(0))
          ? condition
          : rex.makeCall(test.getOperator(), pulled);
    }
    if (condition instanceof RexCall and && and.isA(SqlKind.AND)) {
      List<RexNode> pulled = and.getOperands().stream().map(operand -> pull(rex, operand)).toList();
      return pulled.equals(and.getOperands()) ? condition : RexUtil.composeConjunction(rex, pulled);
    }
    return condition.isA(SqlKind.OR) ? pullFromOr(rex, condition) : condition;
  }

  private static RexNode pullFromOr(RexBuilder rex, RexNode or) {
    List<List<RexNode>> branches = new ArrayList<>();
    Set<RexNode> common = new LinkedHashSet<>();
    for (RexNode branch : RelOptUtil.disjunctions(or)) {
      List<RexNode> conjuncts = RelOptUtil.conjunctions(pull(rex, branch));
      if (branches.isEmpty()) {
        conjuncts.stream().filter(Fallibility::isHarmless).forEach(common::add);
        conjuncts.stream().filter(CommonFactors::isColumnEquality).forEach(common::add);
      }
      common.retainAll(new HashSet<>(conjuncts));
      if (common.stream().noneMatch(CommonFactors::isEquality)) {
        return or;
      }
      branches.add(conjuncts);
    }
    List<RexNode> rests =
        branches.stream()
            .map(
                branch ->
                    RexUtil.composeConjunction(
                        rex, branch.stream().filter(c -> !common.contains(c)).toList()))
            .toList();
    return RexUtil.composeConjunction(
        rex, Iterables.concat(common, List.of(RexUtil.composeDisjunction(rex, rests))));
  }

  /** An equality of two columns, with whatever casts the validator has added. */
  private static boolean isColumnEquality(RexNode conjunct) {
    return isEquality(conjunct)
        && ((RexCall) conjunct)
            .getOperands().stream().allMatch(operand -> RexUtil.isReferenceOrAccess(operand, true));
  }

  private static boolean isEquality(RexNode conjunct) {
    return conjunct instanceof RexCall call
        && (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
        && call.getOperands().stream().noneMatch(RexUtil::isConstant);
  }
}
