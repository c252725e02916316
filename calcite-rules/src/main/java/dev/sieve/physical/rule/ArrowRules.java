package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** The former name of {@link ColumnarRules}. */
final class ArrowRules {
  private ArrowRules() {}

  static List<RelOptRule> physical(SieveConfig config) {
    return ColumnarRules.physical(config);
  }

  static boolean appliesTo(RelNode rel) {
    return ColumnarRules.appliesTo(rel);
  }
}
