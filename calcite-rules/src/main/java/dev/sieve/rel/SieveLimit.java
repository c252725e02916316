package dev.sieve.rel;

import dev.sieve.rel.codegen.EarlyStop;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Calcite's limit, which also tells the Sieve nodes that feed it not to read ahead. */
public final class SieveLimit extends EnumerableLimit {
  public SieveLimit(
      RelTraitSet traits, RelNode input, @Nullable RexNode offset, @Nullable RexNode fetch) {
    super(input.getCluster(), traits, input, offset, fetch);
  }

  @Override
  public SieveLimit copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveLimit(traits, sole(inputs), offset, fetch);
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(0.5);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    return EarlyStop.limiting(implementor, getInput(), () -> super.implement(implementor, pref));
  }
}
