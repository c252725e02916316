package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.arrow.SieveArrowScan;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** The rules that read Arrow tables as batches. Loading them does not load Arrow. */
public final class ArrowRules {
  private ArrowRules() {}

  /** The rules that work on an Enumerable plan. */
  public static List<RelOptRule> physical(SieveConfig config) {
    return List.of(ArrowScanRule.of(config), ArrowColumnsRule.of(config));
  }

  /** Whether one of the rules might match this node. */
  static boolean appliesTo(RelNode rel) {
    return rel instanceof EnumerableTableScan scan && SieveArrowScan.canReplace(scan);
  }
}
