package dev.sieve.optimizer.unnest;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Variables;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.PlanningContext;
import dev.sieve.physical.rule.OwnNodeRule;
import dev.sieve.remote.Adapters;
import dev.sieve.remote.subquery.StockShapes;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.Uncollect;

/** The entry points of the rules for sub-queries. */
public final class SubQueryRules {
  public static final Phase UNNEST =
      new Phase("unnest", SubQueryRules::unnest, SubQueryRules::logical);

  /**
   * Calcite's planner has implemented the joins by the time of this phase, which has only rules.
   */
  public static final Phase IMPLEMENT =
      new Phase("implement sub-queries", (plan, config) -> plan, config -> physical());

  private SubQueryRules() {}

  /** The rules for a logical plan, before Calcite removes sub-queries. */
  private static List<RelOptRule> logical(SieveConfig config) {
    return List.of(SubQueryToJoinRule.of(config));
  }

  /**
   * The rules that implement the joins which the logical rules make. The joins add them to a
   * planner themselves, so only a host that clears its planner's rules in between needs these.
   */
  private static List<RelOptRule> physical() {
    return OwnNodeRule.RULES;
  }

  /** Whether the plan has a sub-query, and {@link #UNNEST} rather than Calcite will remove it. */
  public static boolean takesOver(RelNode plan, SieveConfig config) {
    return hasSubQuery(plan)
        && !(config.joins() ? Adapters.isPushable(plan) : StockShapes.areRightIn(plan));
  }

  private static RelNode unnest(RelNode plan, SieveConfig config) {
    if (!hasSubQuery(plan)) {
      return Adapters.isPushable(plan) ? plan : SharedInputs.spool(plan, config);
    } else if (!takesOver(plan, config)) {
      return decline(plan, config.joins() ? "its adapter can run it" : "sieve.joins is false");
    }
    RelNode rewritten;
    try {
      rewritten = new Unnester(config, Set.of()).rewrite(StreamDeltas.sink(plan));
    } catch (Unnester.UnboundVariable e) {
      rewritten = null;
    }
    return rewritten == null || !Variables.freeIn(rewritten).isEmpty()
        ? decline(plan, "a correlation variable does not match the row that it refers to")
        : SharedInputs.spool(rewritten, config);
  }

  private static RelNode decline(RelNode plan, String reason) {
    PlanningContext.of(plan.getCluster()).decline("sub-query", reason);
    return plan;
  }

  /**
   * UNNEST and table functions must run for each row anyway, so by themselves they do not count.
   */
  static boolean hasSubQuery(RelNode plan) {
    return Nodes.any(
        plan,
        rel ->
            rel instanceof Correlate lateral
                ? !isFunction(lateral.getRight())
                : Unnester.isDependent(rel));
  }

  private static boolean isFunction(RelNode rel) {
    return (rel instanceof Project || rel instanceof Filter)
        ? isFunction(rel.getInput(0))
        : rel instanceof Uncollect || rel instanceof TableFunctionScan || rel instanceof Snapshot;
  }
}
