package dev.sieve.physical.sets;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.physical.aggregates.SieveAggregate;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.aggregate.SetOperator;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** INTERSECT on batches, with or without ALL. */
public final class SieveIntersect extends Intersect implements SieveRel {
  private final Settings settings;

  public SieveIntersect(RelTraitSet traits, List<RelNode> inputs, boolean all, Settings settings) {
    super(inputs.get(0).getCluster(), traits, inputs, all);
    this.settings = settings;
  }

  @Override
  public SieveIntersect copy(RelTraitSet traits, List<RelNode> newInputs, boolean newAll) {
    return new SieveIntersect(traits, newInputs, newAll, settings);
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
    return SetOperators.of(codegen, this, SetOperator.Kind.INTERSECT);
  }
}
