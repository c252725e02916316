package dev.sieve.optimizer.lists;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.Phase;
import dev.sieve.logical.context.Plans;
import dev.sieve.optimizer.workaround.CaseBranches;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;

/** The entry points of the rules for IN lists. */
public final class ListRules {
  static final String SWITCHED_OFF = "sieve.lists is false";

  public static final Phase FIND =
      new Phase("find lists", ListRules::beforePlanning, ListRules::logical);

  public static final Phase IMPLEMENT =
      new Phase("implement lists", ListRules::afterPlanning, ListRules::physical);

  private ListRules() {}

  /** The rules for a logical plan, before Calcite removes sub-queries. */
  public static List<RelOptRule> logical(SieveConfig config) {
    return config.lists() ? List.of(ListSubQueryRule.of(config)) : List.of();
  }

  /** The rules for an Enumerable plan. */
  public static List<RelOptRule> physical(SieveConfig config) {
    return config.lists() ? List.of(ListFilterRule.of(config)) : List.of();
  }

  /** Does to a whole plan what the {@link #logical} rules do, without the cost of a planner. */
  public static RelNode beforePlanning(RelNode plan, SieveConfig config) {
    boolean mend = config.lists() && ListCandidates.areIn(plan);
    return LogicalLists.rewrite(mend ? CaseBranches.mend(plan) : plan, config);
  }

  /** Does the same for the {@link #physical} rules, and notes the lists that they leave. */
  public static RelNode afterPlanning(RelNode plan, SieveConfig config) {
    return afterPlanning(plan, false, config);
  }

  private static RelNode afterPlanning(RelNode plan, boolean joined, SieveConfig config) {
    RelNode offered =
        joined && config.lists() && config.joins() ? OfferedScans.forKeys(plan, config) : null;
    if (offered != null) {
      return offered;
    }
    boolean joins = plan instanceof EnumerableRel && (joined || plan instanceof Join);
    RelNode rel = Plans.mapInputs(plan, input -> afterPlanning(input, joins, config));
    RelNode rewritten = config.lists() ? ListFilterRule.rewrite(rel, config) : null;
    return rewritten != null ? rewritten : LeftLists.visit(rel, config);
  }

  static String noSetFor(RelDataType key, RelDataType item) {
    return "no set compares " + key + " with " + item + " as = does";
  }
}
