package dev.sieve.differential;

import dev.sieve.data.HeapTable;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A table that tells the planner that its first column is unique and sorted. */
final class KeyedTable extends AbstractTable implements ScannableTable {
  private final HeapTable heap;

  KeyedTable(HeapTable heap) {
    this.heap = heap;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return heap.getRowType(types);
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of(
        heap.rows().size(), List.of(ImmutableBitSet.of(0)), List.of(RelCollations.of(0)));
  }

  @Override
  public Enumerable<@Nullable Object[]> scan(DataContext root) {
    return heap.scan(root);
  }
}
