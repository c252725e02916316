package dev.sieve.physical.scans;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.RuleConfig;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/**
 * Replaces Calcite's scan of a {@link ColumnarTable}, which makes rows, by the table's own.
 *
 * <pre>
 * EnumerableTableScan(t)   =>   SieveArrowScan(t, columns=[a, b, c])
 * </pre>
 */
public final class ColumnarScanRule extends RelRule<RuleConfig> {
  private ColumnarScanRule(RuleConfig config) {
    super(config);
  }

  public static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            EnumerableTableScan.class, "SieveColumnarScanRule", sieve, ColumnarScanRule::new)
        .toRule();
  }

  public static boolean appliesTo(RelNode rel) {
    return rel instanceof TableScan scan && scan.getTable().unwrap(ColumnarTable.class) != null;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    TableScan scan = call.rel(0);
    ColumnarTable table = scan.getTable().unwrap(ColumnarTable.class);
    if (table != null) {
      call.transformTo(table.replace(scan, config.sieve().settings()));
    }
  }
}
