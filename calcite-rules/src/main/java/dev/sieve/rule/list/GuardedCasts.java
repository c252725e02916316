package dev.sieve.rule.list;

import dev.sieve.rel.list.ListOperator;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Keeps Calcite from reducing a filter that has a COALESCE in it.
 *
 * <p>{@code COALESCE(x, 2)} becomes {@code CASE WHEN x IS NOT NULL THEN CAST(x AS NOT NULL) ELSE 2
 * END}. The rule that reduces filters moves a comparison into the branches and then drops the test
 * for NULL as redundant, after which the cast reads a NULL as 0.
 */
public final class GuardedCasts {
  private static final RelOptRule STOCK = CoreRules.FILTER_REDUCE_EXPRESSIONS;

  private static final RelOptRule CAREFUL =
      CoreRules.FILTER_REDUCE_EXPRESSIONS
          .config
          .withOperandSupplier(
              b ->
                  b.operand(LogicalFilter.class)
                      .predicate(
                          f -> !isIn(f.getCondition()) && !testsCaseForNull(f.getCondition()))
                      .anyInputs())
          .withDescription("SieveFilterReduceExpressionsRule")
          .toRule();

  private GuardedCasts() {}

  /** Whether an expression casts something nullable to NOT NULL. */
  public static boolean isIn(RexNode node) {
    return node instanceof RexCall call
        && (isGuardedCast(call) || call.getOperands().stream().anyMatch(GuardedCasts::isIn));
  }

  /**
   * Simplifying such a CASE can leave an operator with the wrong nullability, which fails an
   * assertion.
   */
  private static boolean testsCaseForNull(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return false;
    }
    if (call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL)) {
      return RexUtil.findOperatorCall(SqlStdOperatorTable.CASE, call) != null;
    }
    return call.getOperands().stream().anyMatch(GuardedCasts::testsCaseForNull);
  }

  private static boolean isGuardedCast(RexCall call) {
    return call.isA(SqlKind.CAST)
        && !call.getType().isNullable()
        && call.getOperands().get(0).getType().isNullable();
  }

  /**
   * Replaces the rule in the plan's planner, if the plan has such a cast or a CASE, and Sieve may
   * run it.
   */
  static void protect(RelNode plan) {
    Search search = new Search();
    search.visit(plan);
    RelOptPlanner planner = plan.getCluster().getPlanner();
    if (search.mayMislead && search.concernsSieve && planner.removeRule(STOCK)) {
      planner.addRule(CAREFUL);
    }
  }

  private static final class Search extends RexShuttle {
    boolean mayMislead;
    boolean concernsSieve;

    void visit(RelNode rel) {
      concernsSieve |= rel instanceof Join;
      rel.accept(this);
      rel.getInputs().forEach(this::visit);
    }

    @Override
    public RexNode visitCall(RexCall call) {
      mayMislead |= isGuardedCast(call) || call.isA(SqlKind.CASE);
      concernsSieve |=
          call.isA(SqlKind.OR)
              || call.isA(SqlKind.SEARCH)
              || ListOperator.of(call) != null
              || (call.isA(SqlKind.AND)
                  && call.getOperands().stream().filter(o -> o.isA(SqlKind.NOT_EQUALS)).count()
                      > 1);
      return super.visitCall(call);
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery query) {
      concernsSieve = true;
      visit(query.rel);
      return super.visitSubQuery(query);
    }
  }
}
