package dev.sieve.tpcds;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterators;
import dev.sieve.data.Dataset;
import dev.sieve.data.GeneratedTable;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The 24 tables. Names are in lower case, every column is nullable, and CHAR is VARCHAR. */
public final class TpcdsTables {
  /** Below this the generator leaves tables empty that others draw their keys from. */
  public static final double MIN_SCALE = 0.01;

  private TpcdsTables() {}

  /** At scale 1, {@code store_sales} has 2.9 million rows. The demographics never change size. */
  public static Dataset dataset(double scale) {
    checkArgument(scale >= MIN_SCALE, "The TPC-DS scale must be %s or more: %s", MIN_SCALE, scale);
    Map<String, GeneratedTable> tables = new LinkedHashMap<>();
    for (Table table : Table.getBaseTables()) {
      if (table != Table.DBGEN_VERSION) {
        Session session = Session.getDefaultSession().withScale(scale).withTable(table);
        Column[] columns = table.getColumns();
        tables.put(
            table.getName(),
            new GeneratedTable(
                types -> rowType(columns, types),
                () ->
                    Iterators.transform(
                        Results.constructResults(table, session).iterator(),
                        texts -> row(columns, texts.get(0)))));
      }
    }
    return new Dataset("tpcds-" + scale, tables);
  }

  private static @Nullable Object[] row(Column[] columns, List<String> texts) {
    @Nullable Object[] row = new Object[columns.length];
    for (int i = 0; i < row.length; i++) {
      String text = texts.get(columns[i].getPosition());
      row[i] = text == null ? null : value(columns[i].getType(), text);
    }
    return row;
  }

  private static Object value(ColumnType type, String text) {
    return switch (type.getBase()) {
      case IDENTIFIER -> Long.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case DATE -> Integer.valueOf((int) LocalDate.parse(text).toEpochDay());
      case DECIMAL -> new BigDecimal(text).setScale(type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> text;
    };
  }

  private static RelDataType rowType(Column[] columns, RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    for (Column column : columns) {
      row.add(column.getName(), type(column.getType(), types)).nullable(true);
    }
    return row.build();
  }

  private static RelDataType type(ColumnType type, RelDataTypeFactory types) {
    return switch (type.getBase()) {
      case IDENTIFIER -> types.createSqlType(SqlTypeName.BIGINT);
      case INTEGER -> types.createSqlType(SqlTypeName.INTEGER);
      case DATE -> types.createSqlType(SqlTypeName.DATE);
      case DECIMAL ->
          types.createSqlType(
              SqlTypeName.DECIMAL,
              type.getPrecision().orElseThrow(),
              type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> types.createSqlType(SqlTypeName.VARCHAR);
    };
  }
}
