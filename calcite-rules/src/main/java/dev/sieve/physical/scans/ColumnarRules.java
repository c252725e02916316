package dev.sieve.physical.scans;

import dev.sieve.SieveConfig;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** The rules that read a {@link ColumnarTable} as batches. */
public final class ColumnarRules {
  private ColumnarRules() {}

  /** The rules that work on an Enumerable plan. */
  public static List<RelOptRule> physical(SieveConfig config) {
    return List.of(ColumnarScanRule.of(config), ColumnPruningRule.of(config));
  }

  /** Whether one of the rules might match this node. */
  public static boolean appliesTo(RelNode rel) {
    return rel instanceof EnumerableTableScan scan
        && scan.getTable().unwrap(ColumnarTable.class) != null;
  }
}
