package dev.sieve.rule.list;

import dev.sieve.SieveConfig;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** The entry points of the rules for IN lists. */
public final class ListRules {
  private ListRules() {}

  /** The rules for a logical plan, before Calcite removes sub-queries. */
  public static List<RelOptRule> logical(SieveConfig config) {
    return List.of();
  }

  /** The rules for an Enumerable plan. */
  public static List<RelOptRule> physical(SieveConfig config) {
    return List.of();
  }

  public static RelNode beforePlanning(RelNode plan, SieveConfig config) {
    return plan;
  }

  public static RelNode afterPlanning(RelNode plan, SieveConfig config) {
    return plan;
  }
}
