package dev.sieve.physical.sets;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.physical.aggregates.GroupKeys;
import dev.sieve.physical.aggregates.SieveAggregate;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.aggregate.AggregateOperator;
import dev.sieve.runtime.aggregate.ConcatOperator;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** UNION ALL, which passes batches on, and UNION, which groups them. */
public final class SieveUnion extends Union implements SieveRel {
  private final Settings settings;

  public SieveUnion(RelTraitSet traits, List<RelNode> inputs, boolean all, Settings settings) {
    super(inputs.get(0).getCluster(), traits, inputs, all);
    this.settings = settings;
  }

  @Override
  public SieveUnion copy(RelTraitSet traits, List<RelNode> newInputs, boolean newAll) {
    return new SieveUnion(traits, newInputs, newAll, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(SieveAggregate.COST_SHARE);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    if (all) {
      return new ConcatOperator(
          inputs.stream().map(input -> codegen.input(input, needed)).toList());
    }
    List<GroupKey> keys = GroupKeys.of(this);
    ImmutableBitSet every = ImmutableBitSet.range(keys.size());
    return new AggregateOperator(
        inputs.stream().map(input -> codegen.input(input, every)).toList(),
        keys,
        List.of(new AggregateOperator.GroupingSet(keys, -1)),
        List.of(),
        List.of(),
        getId());
  }
}
