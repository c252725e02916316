package dev.sieve.data;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.dialect.CalciteSqlDialect;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** Holds tables in DuckDB, the independent engine that answers are checked against. */
public final class DuckDbTables {
  /**
   * Cuts a double to the digits that the type of {@code argument} has, as Calcite's CAST does. The
   * small addend keeps a quotient that is exact in decimal from losing its last digit.
   */
  private static final String MACROS =
      """
      CREATE TEMP MACRO unit_of(x) AS
        pow(10, coalesce(try_cast(regexp_extract(typeof(x), ',(\\d+)', 1) AS INTEGER), 0));
      CREATE TEMP MACRO typed_like(v, argument) AS cast_to_type(
        CASE WHEN typeof(argument) IN ('DOUBLE', 'FLOAT') THEN v
        ELSE trunc(v * unit_of(argument) + sign(v) * 1e-7) / unit_of(argument) END, argument);
      CREATE TEMP MACRO typed_avg(x) AS typed_like(avg(x), any_value(x));
      CREATE TEMP MACRO typed_stddev_samp(x) AS typed_like(stddev_samp(x), any_value(x));
      """;

  private DuckDbTables() {}

  /**
   * Opens an in-memory database that has one thread and holds the tables. Their columns may be
   * INTEGER, BIGINT, DOUBLE, DECIMAL, DATE, TIMESTAMP or VARCHAR.
   */
  public static Connection open(Map<String, HeapTable> tables) throws SQLException {
    Connection connection = connect("", 1, false);
    try {
      for (Map.Entry<String, HeapTable> table : tables.entrySet()) {
        copy(
            table.getKey(),
            table.getValue()::getRowType,
            table.getValue().rows().iterator(),
            connection);
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** Opens a database file for reading. */
  public static Connection open(Path file, int threads) throws SQLException {
    return connect(file.toString(), threads, true);
  }

  /** Opens a database of one thread, whose tables are Parquet files. It keeps their footers. */
  public static Connection openParquet(Path folder, Set<String> tables) throws SQLException {
    Connection connection = connect("", 1, false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET parquet_metadata_cache = true");
      for (String table : tables) {
        String file = folder.resolve(table + ".parquet").toString().replace("'", "''");
        statement.execute("CREATE VIEW \"%s\" AS FROM '%s'".formatted(table, file));
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Writes a query's rows as Parquet, with the options of DuckDB's COPY. */
  public static void writeParquet(Connection connection, String query, Path path, String options)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "COPY (%s) TO '%s' (FORMAT parquet%s)"
              .formatted(
                  query,
                  path.toString().replace("'", "''"),
                  options.isEmpty() ? "" : ", " + options));
    }
  }

  static Connection create(Path file) throws SQLException {
    return connect(file.toString(), 1, false);
  }

  /**
   * Respells a query so that AVG and STDDEV_SAMP have their argument's type, as in Calcite, and not
   * DuckDB's DOUBLE. That can change which rows pass a filter, so no tolerance would do. The result
   * is for checking answers, and is never timed.
   */
  public static String withCalciteTypes(String sql) {
    return sql.replaceAll(
            "(?i)\\bavg\\((sum\\(\\w+\\)|\\w+)\\)\\s*OVER\\s*(\\([^()]*\\))",
            "typed_like(mean($1) OVER $2, $1)")
        .replaceAll("(?i)\\b(avg|stddev_samp)\\s*\\(", "typed_$1(");
  }

  /** Integers divide, and NULLs sort, as they do in Calcite. */
  private static Connection connect(String file, int threads, boolean readOnly)
      throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(threads));
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("default_null_order", "nulls_last_on_asc_first_on_desc");
    settings.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, Boolean.toString(readOnly));
    settings.setProperty("jdbc_instance_cache", "false");
    Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file, settings);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET integer_division = true;" + MACROS);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  static void copy(
      String name,
      RelProtoDataType rowType,
      Iterator<@Nullable Object[]> rows,
      Connection connection)
      throws SQLException {
    List<RelDataTypeField> fields = rowType.apply(new JavaTypeFactoryImpl()).getFieldList();
    String columns =
        fields.stream()
            .map(
                field ->
                    quote(field.getName())
                        + " "
                        + field.getType()
                        + (field.getType().isNullable() ? "" : " NOT NULL"))
            .collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE " + quote(name) + " (" + columns + ")");
    }
    try (DuckDBAppender appender =
        connection
            .unwrap(DuckDBConnection.class)
            .createAppender(DuckDBConnection.DEFAULT_SCHEMA, name)) {
      while (rows.hasNext()) {
        @Nullable Object[] row = rows.next();
        appender.beginRow();
        for (RelDataTypeField field : fields) {
          append(appender, field.getType(), row[field.getIndex()]);
        }
        appender.endRow();
      }
    }
  }

  private static void append(DuckDBAppender appender, RelDataType type, @Nullable Object value)
      throws SQLException {
    if (value == null) {
      appender.appendNull();
      return;
    }
    switch (type.getSqlTypeName()) {
      case INTEGER -> appender.append((int) value);
      case BIGINT -> appender.append((long) value);
      case DOUBLE -> appender.append((double) value);
      case DECIMAL -> appender.append(((BigDecimal) value).setScale(type.getScale()));
      case DATE -> appender.append(LocalDate.ofEpochDay((int) value));
      case TIMESTAMP ->
          appender.append(
              LocalDateTime.ofInstant(Instant.ofEpochMilli((long) value), ZoneOffset.UTC));
      case VARCHAR -> appender.append((String) value);
      default -> throw new IllegalArgumentException("Cannot copy " + type + " to DuckDB");
    }
  }

  private static String quote(String name) {
    return CalciteSqlDialect.DEFAULT.quoteIdentifier(name);
  }
}
