package dev.sieve.remote.catalog;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sieve.logical.list.WideDecimals;
import dev.sieve.remote.product.Capability;
import dev.sieve.remote.product.Product;
import dev.sieve.remote.product.Products;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A column of a remote table, as its driver describes it.
 *
 * @param jdbcType one of {@link Types}
 * @param typeName the database's name for the type, in upper case and without its parameters
 * @param size its length or precision, or 0 if it has none
 * @param scale its digits after the point, or -1 if the driver does not say
 */
public record RemoteColumn(int jdbcType, String typeName, int size, int scale) {
  /** The digits of a second that Calcite keeps. */
  public static final int MILLIS = 3;

  private static final int MICROS = 6;
  private static final int NANOS = 9;

  /** No database has a DECIMAL of more digits, so a greater size says that any number fits. */
  private static final int MAX_DIGITS = 1_000;

  /** The digits of a HUGEINT, which is the widest integer. */
  private static final int WIDEST_INTEGER = 39;

  /** An entry lasts as long as Calcite's own copy of the table's definition. */
  private static final LoadingCache<JdbcTable, Map<String, RemoteColumn>> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(RemoteColumn::read));

  /** The columns of a table, by their names. */
  public static Map<String, RemoteColumn> of(JdbcTable table) {
    return KNOWN.getUnchecked(table);
  }

  /** Whether a column holds instants, which Sieve reads as times in the JVM's zone. */
  public static boolean isZoned(JdbcTable table, RelDataTypeField field) {
    RemoteColumn column =
        SqlTypeUtil.isTimestamp(field.getType()) ? of(table).get(field.getName()) : null;
    return column != null
        && Products.of(table.jdbcSchema).column(column.typeName) == SqlTypeName.TIMESTAMP_TZ;
  }

  /** The digits of a second that the column holds, or 0 if it holds no times. */
  public int fractionDigits() {
    boolean time = jdbcType == Types.TIME;
    if (!time && jdbcType != Types.TIMESTAMP && !typeName.startsWith("TIMESTAMP")) {
      return 0;
    } else if (scale >= 0) {
      return scale;
    } else if (size > 0) {
      // The size is that of the text, in which MariaDB's driver leaves room for a longer time of
      // day.
      int digits = size - (time ? "00:00:00." : "2000-01-01 00:00:00.").length();
      return digits <= (time ? 1 : 0) ? 0 : Math.min(time ? MICROS : NANOS, digits);
    }
    return switch (typeName) {
      case "TIMESTAMP_S" -> 0;
      case "TIMESTAMP_MS" -> MILLIS;
      case "TIMESTAMP_NS" -> NANOS;
      default -> MICROS;
    };
  }

  /** A type that holds each of the column's values, given the one that Calcite has for it. */
  RelDataType type(RelDataType declared, Product product, RelDataTypeFactory types) {
    SqlTypeName listed = product.column(typeName);
    SqlTypeName name = listed != null ? listed : typeName(declared.getSqlTypeName(), product);
    return switch (name) {
      case DECIMAL -> decimal(types);
      case TIME, TIMESTAMP, TIMESTAMP_TZ ->
          types.createSqlType(
              name == SqlTypeName.TIME ? name : SqlTypeName.TIMESTAMP,
              Math.min(MILLIS, fractionDigits()));
      case CHAR, BINARY, VARCHAR, VARBINARY -> {
        boolean text = name == SqlTypeName.CHAR || name == SqlTypeName.VARCHAR;
        yield listed == null
                && name == declared.getSqlTypeName()
                && size > 0
                && size == declared.getPrecision()
            ? declared
            : types.createSqlType(text ? SqlTypeName.VARCHAR : SqlTypeName.VARBINARY);
      }
      default -> name == declared.getSqlTypeName() ? declared : types.createSqlType(name);
    };
  }

  private SqlTypeName typeName(SqlTypeName declared, Product product) {
    if (typeName.equals("UUID")) {
      return SqlTypeName.UUID;
    }
    boolean unsigned = typeName.contains("UNSIGNED");
    return switch (jdbcType) {
      case Types.TINYINT -> unsigned ? SqlTypeName.SMALLINT : declared;
      case Types.SMALLINT -> unsigned ? SqlTypeName.INTEGER : declared;
      case Types.INTEGER ->
          unsigned || product.has(Capability.WIDE_INTEGERS) ? SqlTypeName.BIGINT : declared;
      case Types.BIGINT -> unsigned ? SqlTypeName.DECIMAL : declared;
      case Types.DECIMAL, Types.NUMERIC -> SqlTypeName.DECIMAL;
      case Types.DOUBLE -> SqlTypeName.DOUBLE;
      case Types.REAL -> SqlTypeName.REAL;
      case Types.BIT -> size > 1 ? SqlTypeName.ANY : declared;
      case Types.LONGVARCHAR, Types.LONGNVARCHAR -> SqlTypeName.VARCHAR;
      case Types.LONGVARBINARY -> SqlTypeName.VARBINARY;
      default -> declared;
    };
  }

  /** Only the type of a Java field keeps a number of any scale as it is. */
  private RelDataType decimal(RelDataTypeFactory types) {
    if (jdbcType != Types.DECIMAL && jdbcType != Types.NUMERIC) {
      return WideDecimals.type(
          types, size > 0 ? Math.min(size, WIDEST_INTEGER) : WIDEST_INTEGER, 0);
    }
    return size == 0 || size > MAX_DIGITS || scale < 0 || scale > size
        ? types.createJavaType(BigDecimal.class)
        : WideDecimals.type(types, size, scale);
  }

  private static Map<String, RemoteColumn> read(JdbcTable table) {
    Map<String, RemoteColumn> columns = new HashMap<>();
    try (Connection connection = table.jdbcSchema.getDataSource().getConnection();
        ResultSet rows =
            connection
                .getMetaData()
                .getColumns(
                    table.jdbcCatalogName, table.jdbcSchemaName, table.jdbcTableName, null)) {
      while (rows.next()) {
        // The table's name is taken for a pattern, which others may match.
        if (table.jdbcTableName.equals(rows.getString(3))) {
          String name = rows.getString(4);
          int type = rows.getInt(5);
          String typeName = String.valueOf(rows.getString(6)).replaceAll("(?s)\\(.*\\)", "");
          int size = rows.getInt(7);
          int scale = rows.getInt(9);
          columns.put(
              name,
              new RemoteColumn(
                  type, typeName.toUpperCase(Locale.ROOT), size, rows.wasNull() ? -1 : scale));
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot read the columns of " + table.jdbcTableName, e);
    }
    return columns;
  }
}
