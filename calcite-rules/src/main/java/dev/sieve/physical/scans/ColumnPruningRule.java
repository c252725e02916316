package dev.sieve.physical.scans;

import dev.sieve.SieveConfig;
import dev.sieve.logical.context.RuleConfig;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Narrows a columnar scan to the columns that a Calc or an aggregate uses, through any Calcs,
 * filters, sorts and limits between them.
 *
 * <p>Volcano drops projections that cost a pass over rows, and so would have a sort or an aggregate
 * get every column of the table as Java objects.
 *
 * <pre>
 * Aggregate(group=[{2}])            Aggregate(group=[{0}])
 *   SieveArrowScan([a, b, c])   =>    SieveArrowScan([c])
 * </pre>
 */
final class ColumnPruningRule extends RelRule<RuleConfig> {
  private ColumnPruningRule(RuleConfig config) {
    super(config);
  }

  static RelOptRule of(SieveConfig sieve) {
    return RuleConfig.matching(
            EnumerableRel.class, "SieveColumnPruningRule", sieve, ColumnPruningRule::new)
        .toRule();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode top = call.rel(0);
    if (!(top instanceof Calc || top instanceof Aggregate) || !ColumnPruner.reachesScan(top)) {
      return;
    }
    RelNode narrow =
        top instanceof Aggregate aggregate
            ? narrow(aggregate)
            : ColumnPruner.of(top, ImmutableBitSet.range(top.getRowType().getFieldCount())).rel();
    if (narrow != top) {
      call.transformTo(narrow);
    }
  }

  private static RelNode narrow(Aggregate aggregate) {
    ColumnPruner input =
        ColumnPruner.inputOf(aggregate, ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate)));
    if (!input.changed()) {
      return aggregate;
    }
    Mappings.TargetMapping mapping = input.mapping();
    return aggregate.copy(
        aggregate.getTraitSet(),
        input.rel(),
        aggregate.getGroupSet().permute(mapping),
        aggregate.getGroupSets().stream().map(set -> set.permute(mapping)).toList(),
        aggregate.getAggCallList().stream().map(call -> call.transform(mapping)).toList());
  }
}
