package dev.sieve.data;

import com.google.common.base.Splitter;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@code Object[]} rows on the heap.
 *
 * <p>Values are in Calcite's internal form: a DATE is an {@code Integer} of days, a TIMESTAMP a
 * {@code Long} of milliseconds, a VARBINARY a {@code ByteString}. The rows are not copied.
 */
public final class HeapTable extends AbstractTable implements ScannableTable {
  private final RelProtoDataType rowType;
  private final List<@Nullable Object[]> rows;
  private final Statistic statistic;

  private HeapTable(RelProtoDataType rowType, List<@Nullable Object[]> rows, Statistic statistic) {
    this.rowType = rowType;
    this.rows = rows;
    this.statistic = statistic;
  }

  /** Returns a table that tells the planner its row count. */
  public static HeapTable of(RelProtoDataType rowType, List<@Nullable Object[]> rows) {
    return new HeapTable(rowType, rows, Statistics.of(rows.size(), List.of()));
  }

  /** The same, with the columns given as {@code NAME TYPE [NULL], ...}. */
  public static HeapTable of(String columns, List<@Nullable Object[]> rows) {
    RelProtoDataType type =
        factory -> {
          RelDataTypeFactory.Builder fields = factory.builder();
          for (String column : Splitter.on(", ").split(columns)) {
            List<String> words = Splitter.on(' ').splitToList(column);
            fields.add(words.get(0), SqlTypeName.valueOf(words.get(1))).nullable(words.size() > 2);
          }
          return fields.build();
        };
    return of(type, rows);
  }

  /** Returns the same rows as a table that tells the planner nothing, as many adapters do. */
  public HeapTable withoutStatistics() {
    return withStatistic(Statistics.UNKNOWN);
  }

  /** Returns the same rows as a table that tells the planner this, true or not. */
  public HeapTable withStatistic(Statistic statistic) {
    return new HeapTable(rowType, rows, statistic);
  }

  public List<@Nullable Object[]> rows() {
    return rows;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory typeFactory) {
    return rowType.apply(typeFactory);
  }

  @Override
  public Statistic getStatistic() {
    return statistic;
  }

  @Override
  @SuppressWarnings("NullAway") // it does not see Calcite's own @Nullable on the elements
  public Enumerable<@Nullable Object[]> scan(DataContext root) {
    return Linq4j.asEnumerable(rows);
  }
}
