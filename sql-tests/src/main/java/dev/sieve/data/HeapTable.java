package dev.sieve.data;

import com.google.common.base.CharMatcher;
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

  /** The same, with the columns given as {@link #rowType} takes them. */
  public static HeapTable of(String columns, List<@Nullable Object[]> rows) {
    return of(rowType(columns), rows);
  }

  /** Reads columns such as {@code K INTEGER, PRICE DECIMAL(9,2) NULL}. */
  public static RelProtoDataType rowType(String columns) {
    return factory -> {
      RelDataTypeFactory.Builder fields = factory.builder();
      for (String column : Splitter.on(", ").split(columns)) {
        List<String> words = Splitter.on(' ').splitToList(column);
        List<String> type =
            Splitter.on(CharMatcher.anyOf("(,)")).omitEmptyStrings().splitToList(words.get(1));
        SqlTypeName name = SqlTypeName.valueOf(type.get(0));
        switch (type.size()) {
          case 1 -> fields.add(words.get(0), name);
          case 2 -> fields.add(words.get(0), name, Integer.parseInt(type.get(1)));
          default ->
              fields.add(
                  words.get(0), name, Integer.parseInt(type.get(1)), Integer.parseInt(type.get(2)));
        }
        fields.nullable(words.size() > 2);
      }
      return fields.build();
    };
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
