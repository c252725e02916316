package dev.sieve.physical.aggregates;

import dev.sieve.SieveConfig;
import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.aggregate.AggregateOperator;
import dev.sieve.runtime.aggregate.Feed;
import dev.sieve.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** GROUP BY on batches, with DISTINCT, FILTER and any number of grouping sets in one pass. */
public final class SieveAggregate extends Aggregate implements SieveRel {
  /** Enough to win against Calcite's node, and too little to win against an adapter's. */
  public static final double COST_SHARE = 0.99;

  private final Settings settings;

  private SieveAggregate(
      RelTraitSet traits,
      RelNode input,
      ImmutableBitSet keys,
      @Nullable List<ImmutableBitSet> sets,
      List<AggregateCall> calls,
      Settings settings) {
    super(input.getCluster(), traits, List.of(), input, keys, sets, calls);
    this.settings = settings;
  }

  /** The same aggregate over an Enumerable input. */
  public static SieveAggregate replacing(Aggregate aggregate, RelNode input, Settings settings) {
    return new SieveAggregate(
        input.getCluster().traitSetOf(EnumerableConvention.INSTANCE),
        input,
        aggregate.getGroupSet(),
        aggregate.getGroupSets(),
        aggregate.getAggCallList(),
        settings);
  }

  /** Why an aggregate stays Calcite's, or null if it need not. */
  public static @Nullable String reasonToDecline(Aggregate aggregate, SieveConfig config) {
    boolean needed = needsSieve(aggregate);
    if (!config.aggregates() && !needed) {
      return "sieve.aggregates is false";
    }
    RelDataType input = aggregate.getInput().getRowType();
    for (AggregateCall call : aggregate.getAggCallList()) {
      String reason = AggregateCalls.reasonToDecline(call, input);
      if (reason != null) {
        return reason;
      }
    }
    return needed
        ? null
        : GroupKeys.reasonToDecline(
            SqlTypeUtil.projectTypes(input, aggregate.getGroupSet().asList()));
  }

  /**
   * Whether it has a call that Calcite's operator lacks, or an ordered DISTINCT, whose order
   * Calcite loses when it expands it.
   */
  static boolean needsSieve(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .anyMatch(
            call ->
                call.getAggregation() instanceof ExtraFunction
                    || call.getAggregation().isPercentile()
                    || (call.isDistinct() && !call.collation.getKeys().isEmpty()));
  }

  @Override
  public SieveAggregate copy(
      RelTraitSet traits,
      RelNode newInput,
      ImmutableBitSet keys,
      @Nullable List<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    return new SieveAggregate(traits, newInput, keys, sets, calls, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  /**
   * An adapter may take AVG only once it is reduced to sums, between two projections. This node
   * costs as much as those do, so that the adapter still wins.
   */
  @Override
  public @Nullable RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    RelOptCost stock = super.computeSelfCost(planner, mq);
    if (stock == null) {
      return null;
    }
    return aggCalls.stream()
            .anyMatch(call -> call.isDistinct() || Formulas.isReducible(call.getAggregation()))
        ? stock.multiplyBy(3).plus(planner.getCostFactory().makeCost(mq.getRowCount(input), 0, 0))
        : stock.multiplyBy(COST_SHARE);
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    List<ImmutableBitSet> sets =
        groupSets.stream()
            .sorted(Comparator.comparing(ImmutableBitSet::cardinality).reversed())
            .toList();
    AggregateCalls calls = new AggregateCalls(this, sets, codegen);
    List<AggregateOperator.Output> outputs = new ArrayList<>();
    ImmutableBitSet.Builder read = groupSet.rebuild();
    for (AggregateCall call : aggCalls) {
      boolean used = needed.get(getGroupCount() + outputs.size());
      outputs.add(used ? calls.output(call) : calls.unused());
      if (used) {
        read.addAll(call.getArgList())
            .addAll(call.collation.getKeys())
            .addAll(call.hasFilter() ? List.of(call.filterArg) : List.of());
      }
    }
    List<Feed> feeds = calls.feeds();
    boolean rollsUp = feeds.stream().noneMatch(Feed::isSequential);
    List<AggregateOperator.GroupingSet> grouping = new ArrayList<>();
    for (ImmutableBitSet set : sets) {
      grouping.add(
          new AggregateOperator.GroupingSet(
              GroupKeys.of(input, set.asList()), rollsUp ? finer(sets, grouping.size()) : -1));
    }
    return new AggregateOperator(
        List.of(codegen.input(input, read.build())),
        GroupKeys.of(input, groupSet.asList()),
        List.copyOf(grouping),
        feeds,
        List.copyOf(outputs),
        getId());
  }

  /** The set with the fewest keys that has all of one set's and more, or -1. */
  private static int finer(List<ImmutableBitSet> sets, int index) {
    int finer = index - 1;
    while (finer >= 0 && !sets.get(finer).contains(sets.get(index))) {
      finer--;
    }
    return finer;
  }
}
