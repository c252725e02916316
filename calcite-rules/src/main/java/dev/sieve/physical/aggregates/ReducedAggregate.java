package dev.sieve.physical.aggregates;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The sums and counts into which Calcite has reduced an average or a variance. An adapter's rule
 * may take it. Calcite's own takes only a {@code LogicalAggregate}, so these sums, which could
 * overflow, never run here.
 */
final class ReducedAggregate extends Aggregate {
  ReducedAggregate(
      RelNode input,
      List<RelHint> hints,
      ImmutableBitSet keys,
      @Nullable List<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    super(
        input.getCluster(),
        input.getCluster().traitSetOf(Convention.NONE),
        hints,
        input,
        keys,
        sets,
        calls);
  }

  @Override
  public ReducedAggregate copy(
      RelTraitSet traits,
      RelNode newInput,
      ImmutableBitSet keys,
      @Nullable List<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    return new ReducedAggregate(newInput, hints, keys, sets, calls);
  }
}
