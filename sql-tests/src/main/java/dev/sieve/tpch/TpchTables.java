package dev.sieve.tpch;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterators;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import dev.sieve.data.HeapTable;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Generates the eight tables. Names are in lower case, and money and quantities are DECIMAL(15, 2).
 */
public final class TpchTables {
  /** Below this the generator has no supplier to give a part. */
  public static final double MIN_SCALE = 0.001;

  private TpchTables() {}

  /** At scale 1, {@code lineitem} has six million rows. */
  public static Dataset dataset(double scale) {
    checkArgument(scale >= MIN_SCALE, "The TPC-H scale must be %s or more: %s", MIN_SCALE, scale);
    Map<String, GeneratedTable> tables = new LinkedHashMap<>();
    for (TpchTable<?> table : TpchTable.getTables()) {
      tables.put(table.getTableName(), table(table, scale));
    }
    return new Dataset("tpch-" + scale, tables);
  }

  /** Generates the tables on the heap. */
  public static Map<String, HeapTable> generate(double scale) {
    return dataset(scale).onHeap();
  }

  private static <E extends TpchEntity> GeneratedTable table(TpchTable<E> table, double scale) {
    return new GeneratedTable(
        types -> rowType(table, types),
        () ->
            Iterators.transform(
                table.createGenerator(scale, 1, 1).iterator(),
                entity -> row(table.getColumns(), entity)));
  }

  private static <E extends TpchEntity> @Nullable Object[] row(
      List<TpchColumn<E>> columns, E entity) {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = value(columns.get(i), entity);
    }
    return row;
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> column.getDate(entity);
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }

  private static RelDataType rowType(TpchTable<?> table, RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    for (TpchColumn<?> column : table.getColumns()) {
      row.add(column.getColumnName(), type(column.getType(), types));
    }
    return row.build();
  }

  private static RelDataType type(TpchColumnType type, RelDataTypeFactory types) {
    return switch (type.getBase()) {
      case IDENTIFIER -> types.createSqlType(SqlTypeName.BIGINT);
      case INTEGER -> types.createSqlType(SqlTypeName.INTEGER);
      case DATE -> types.createSqlType(SqlTypeName.DATE);
      case DOUBLE -> types.createSqlType(SqlTypeName.DECIMAL, 15, 2);
      case VARCHAR ->
          types.createSqlType(SqlTypeName.VARCHAR, type.getPrecision().orElseThrow().intValue());
    };
  }
}
