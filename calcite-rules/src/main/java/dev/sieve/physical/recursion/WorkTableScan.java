package dev.sieve.physical.recursion;

import dev.sieve.codegen.Codegen;
import dev.sieve.codegen.SieveRel;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.util.ImmutableBitSet;

/** Reads the rows that the last round of a {@link SieveRecursion} added. */
final class WorkTableScan extends TableScan implements SieveRel {
  WorkTableScan(RelOptCluster cluster, RelOptTable table) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE), List.of(), table);
  }

  @Override
  public Settings settings() {
    return WorkTable.of(table).settings();
  }

  @Override
  public Operator implementBatches(Codegen codegen, ImmutableBitSet needed) {
    return WorkTable.of(table).operator();
  }
}
