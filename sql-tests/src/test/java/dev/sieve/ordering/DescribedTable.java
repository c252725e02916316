package dev.sieve.ordering;

import dev.sieve.data.HeapTable;
import dev.sieve.stats.ColumnStatistics;
import dev.sieve.stats.TableStatistics;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** Rows on the heap that claim any statistics, and count their scans. */
final class DescribedTable extends AbstractTable implements ScannableTable, TableStatistics {
  private final HeapTable rows;
  private final IntFunction<@Nullable ColumnStatistics> columns;
  private final AtomicInteger scans = new AtomicInteger();

  DescribedTable(HeapTable rows, IntFunction<@Nullable ColumnStatistics> columns) {
    this.rows = rows;
    this.columns = columns;
  }

  /** A table whose distinct counts are true. */
  static DescribedTable truthful(HeapTable table) {
    return new DescribedTable(
        table,
        column ->
            new ColumnStatistics(
                (double) table.rows().stream().map(row -> row[column]).distinct().count(),
                0,
                null));
  }

  /** The number of scans since this was last asked. */
  int takeScans() {
    return scans.getAndSet(0);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return rows.getRowType(types);
  }

  @Override
  public Statistic getStatistic() {
    return rows.getStatistic();
  }

  @Override
  public @Nullable ColumnStatistics columnStatistics(int column) {
    return columns.apply(column);
  }

  @Override
  @SuppressWarnings("NullAway") // It cannot see the annotations of Calcite's class files.
  public Enumerable<@Nullable Object[]> scan(DataContext root) {
    scans.incrementAndGet();
    return rows.scan(root);
  }
}
