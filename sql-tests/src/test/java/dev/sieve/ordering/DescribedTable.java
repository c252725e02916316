package dev.sieve.ordering;

import com.google.common.collect.Range;
import dev.sieve.data.HeapTable;
import dev.sieve.logical.stats.ColumnStatistics;
import dev.sieve.logical.stats.TableStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Stream;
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

  /** A table whose statistics are true. */
  static DescribedTable truthful(HeapTable table) {
    Map<Integer, ColumnStatistics> known = new ConcurrentHashMap<>();
    return new DescribedTable(
        table, column -> known.computeIfAbsent(column, key -> describe(table, key)));
  }

  private static ColumnStatistics describe(HeapTable table, int column) {
    List<Object> values =
        table.rows().stream().flatMap(row -> Stream.ofNullable(row[column])).toList();
    Range<Double> range =
        values.get(0) instanceof Number
            ? Range.encloseAll(
                values.stream().map(value -> ((Number) value).doubleValue()).toList())
            : null;
    return new ColumnStatistics(
        Set.copyOf(values).size(), 1 - (double) values.size() / table.rows().size(), range);
  }

  HeapTable withoutStatistics() {
    return rows.withoutStatistics();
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
