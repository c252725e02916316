package dev.sieve.rule.subquery;

import dev.sieve.SieveConfig;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** The entry points of the rules for sub-queries. */
public final class SubQueryRules {
  private SubQueryRules() {}

  /** The rules for a logical plan, before Calcite removes sub-queries. */
  public static List<RelOptRule> logical(SieveConfig config) {
    return List.of();
  }

  public static RelNode beforePlanning(RelNode plan, SieveConfig config) {
    return plan;
  }
}
