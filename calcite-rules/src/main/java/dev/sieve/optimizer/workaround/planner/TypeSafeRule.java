package dev.sieve.optimizer.workaround.planner;

import dev.sieve.logical.context.PlanningContext;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelHintsPropagator;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.TransformationRule;
import org.apache.calcite.util.Util;

/**
 * One of Calcite's rules, less the rewrites that change a field's type.
 *
 * <p>The fault: some rules can get a field's nullability wrong where a group key is constant.
 * Volcano refuses such a rewrite by failing the statement, though it has other plans to choose
 * from.
 */
final class TypeSafeRule extends RelRule<RelRule.Config> implements TransformationRule {
  private static final List<TypeSafeRule> SUBSTITUTES =
      List.of(
          new TypeSafeRule(CoreRules.AGGREGATE_ANY_PULL_UP_CONSTANTS),
          new TypeSafeRule(CoreRules.AGGREGATE_PROJECT_MERGE),
          new TypeSafeRule(CoreRules.PROJECT_MERGE));

  private final RelRule<?> stock;

  private TypeSafeRule(RelRule<?> stock) {
    super(stock.config.withDescription("Sieve" + stock));
    this.stock = stock;
  }

  static void substitute(PlanningContext context) {
    for (TypeSafeRule rule : SUBSTITUTES) {
      if (context.withdrawRule(rule.stock)) {
        context.lendRule(rule);
      }
    }
  }

  @Override
  public boolean matches(RelOptRuleCall call) {
    return stock.matches(call);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    try {
      stock.onMatch(
          new RelOptRuleCall(call.getPlanner(), call.getOperand0(), call.rels, Map.of()) {
            @Override
            public void transformTo(
                RelNode rel, Map<RelNode, RelNode> equivalences, RelHintsPropagator hints) {
              if (!RelOptUtil.areRowTypesEqual(rel.getRowType(), call.rel(0).getRowType(), false)) {
                // A rule that went on would prune the node that it believes it has replaced.
                throw new Util.FoundOne(rel);
              }
              call.transformTo(rel, equivalences, hints);
            }
          });
    } catch (Util.FoundOne mistyped) {
      Util.swallow(mistyped, null);
    }
  }
}
