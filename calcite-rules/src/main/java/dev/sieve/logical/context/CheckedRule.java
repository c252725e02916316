package dev.sieve.logical.context;

import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.plan.RelHintsPropagator;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * One of Calcite's rules, whose rewrites are checked first. One that changes the row type is
 * dropped. Calcite's planners would fail the statement on it, though they have other plans to
 * choose from.
 */
public class CheckedRule extends RelRule<RelRule.Config> {
  protected final RelRule<?> stock;
  private final Function<RelNode, @Nullable RelNode> check;

  /** {@code check} gives what stands for a rewrite, or null to drop it. */
  public CheckedRule(RelRule<?> stock, Function<RelNode, @Nullable RelNode> check) {
    super(stock.config.withDescription("Sieve" + stock));
    this.stock = stock;
    this.check = check;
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
              RelNode checked = check.apply(rel);
              if (checked == null
                  || !RelOptUtil.areRowTypesEqual(
                      rel.getRowType(), call.rel(0).getRowType(), false)) {
                // A rule that went on would prune the node that it believes it has replaced.
                throw new Util.FoundOne(rel);
              }
              call.transformTo(checked, equivalences, hints);
            }
          });
    } catch (Util.FoundOne dropped) {
      Util.swallow(dropped, null);
    }
  }
}
