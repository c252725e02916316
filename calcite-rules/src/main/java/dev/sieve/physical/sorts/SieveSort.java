package dev.sieve.physical.sorts;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.physical.aggregates.SortKeys;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.SortOperator;
import dev.sieve.runtime.spill.SpilledColumns;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY on batches. With a LIMIT it keeps only the rows that can still be among the first, and
 * tells the scan beneath which can.
 */
public final class SieveSort extends Sort implements SieveRel {
  private final Settings settings;

  public SieveSort(
      RelTraitSet traits,
      RelNode input,
      RelCollation collation,
      @Nullable RexNode offset,
      @Nullable RexNode fetch,
      Settings settings) {
    super(input.getCluster(), traits, input, collation, offset, fetch);
    this.settings = settings;
  }

  @Override
  public SieveSort copy(
      RelTraitSet traits,
      RelNode newInput,
      RelCollation newCollation,
      @Nullable RexNode newOffset,
      @Nullable RexNode newFetch) {
    return new SieveSort(traits, newInput, newCollation, newOffset, newFetch, settings);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    List<SortKey> keys =
        collation.getFieldCollations().stream()
            .map(field -> SortKeys.orNatural(field, getRowType()))
            .toList();
    ImmutableBitSet used = needed.union(ImmutableBitSet.of(collation.getKeys()));
    FilterChannel channel = new FilterChannel();
    List<ScanFilter> cutoff =
        fetch == null ? List.of() : List.of(new ScanFilter(channel, List.of(keys.get(0).column())));
    return new SortOperator(
        codegen.input(input, used, cutoff),
        keys,
        new SpilledColumns(List.copyOf(used.asList()), getRowType().getFieldNames()),
        SieveLimit.count("OFFSET", offset, 0),
        SieveLimit.count("LIMIT", fetch, Long.MAX_VALUE),
        channel,
        getId());
  }
}
