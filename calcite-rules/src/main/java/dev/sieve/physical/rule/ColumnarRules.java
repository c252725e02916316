package dev.sieve.physical.rule;

import dev.sieve.SieveConfig;
import dev.sieve.physical.ColumnarTable;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** The rules that read a {@link ColumnarTable} as batches. */
final class ColumnarRules {
  private ColumnarRules() {}

  /** The rules that work on an Enumerable plan. */
  static List<RelOptRule> physical(SieveConfig config) {
    return List.of(ColumnarScanRule.of(config), ColumnPruningRule.of(config));
  }

  /** Whether one of the rules might match this node. */
  static boolean appliesTo(RelNode rel) {
    return rel instanceof EnumerableTableScan scan
        && scan.getTable().unwrap(ColumnarTable.class) != null;
  }
}
