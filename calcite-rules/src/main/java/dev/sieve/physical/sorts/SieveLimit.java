package dev.sieve.physical.sorts;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.EarlyStop;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.sort.LimitOperator;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A limit that reads no row beyond its last, and tells the Sieve nodes that feed it not to either.
 */
public final class SieveLimit extends EnumerableLimit implements SieveRel {
  private final Settings settings;

  SieveLimit(
      RelTraitSet traits,
      RelNode input,
      @Nullable RexNode offset,
      @Nullable RexNode fetch,
      Settings settings) {
    super(input.getCluster(), traits, input, offset, fetch);
    this.settings = settings;
  }

  @Override
  public SieveLimit copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SieveLimit(traits, sole(inputs), offset, fetch, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    return stock == null ? null : stock.multiplyBy(0.5);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer pref) {
    return SieveRel.super.implement(implementor, pref);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    Operator rows =
        fetch == null
            ? codegen.input(input, needed)
            : EarlyStop.limiting(codegen.implementor(), input, () -> codegen.input(input, needed));
    return new LimitOperator(
        rows, count("OFFSET", offset, 0), count("LIMIT", fetch, Long.MAX_VALUE));
  }

  /** Reads the count of a clause, which is a literal or a parameter, or {@code absent}. */
  static ToLongFunction<dev.sieve.runtime.pipeline.Context> count(
      String clause, @Nullable RexNode count, long absent) {
    if (count instanceof RexDynamicParam parameter) {
      String name = "?" + parameter.getIndex();
      return context -> LimitOperator.count(clause, context.variables().apply(name));
    }
    long constant =
        count == null ? absent : LimitOperator.count(clause, RexLiteral.bigDecimalValue(count));
    return context -> constant;
  }
}
