package dev.sieve.tpch;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sieve.data.HeapTable;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Generates the eight tables. Names are in lower case, and money is DOUBLE as in the generator. */
public final class TpchTables {
  /** Below this the generator has no supplier to give a part. */
  public static final double MIN_SCALE = 0.001;

  private TpchTables() {}

  /** Returns the tables by name. At scale 1, {@code lineitem} has six million rows. */
  public static Map<String, HeapTable> generate(double scale) {
    checkArgument(scale >= MIN_SCALE, "The TPC-H scale must be %s or more: %s", MIN_SCALE, scale);
    Map<String, HeapTable> tables = new LinkedHashMap<>();
    for (TpchTable<?> table : TpchTable.getTables()) {
      tables.put(table.getTableName(), generate(table, scale));
    }
    return tables;
  }

  private static <E extends TpchEntity> HeapTable generate(TpchTable<E> table, double scale) {
    List<TpchColumn<E>> columns = table.getColumns();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (E entity : table.createGenerator(scale, 1, 1)) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = value(columns.get(i), entity);
      }
      rows.add(row);
    }
    return HeapTable.of(types -> rowType(table, types), rows);
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> column.getDate(entity);
      case DOUBLE -> column.getDouble(entity);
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
      case DOUBLE -> types.createSqlType(SqlTypeName.DOUBLE);
      case VARCHAR ->
          types.createSqlType(SqlTypeName.VARCHAR, type.getPrecision().orElseThrow().intValue());
    };
  }
}
