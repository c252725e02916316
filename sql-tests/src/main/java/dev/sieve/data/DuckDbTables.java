package dev.sieve.data;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.dialect.CalciteSqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Copies heap tables into DuckDB, the independent engine that answers are checked against. */
public final class DuckDbTables {
  private DuckDbTables() {}

  /**
   * Opens an in-memory database that has one thread and holds the tables. Their columns may be
   * INTEGER, BIGINT, DOUBLE, DATE or VARCHAR.
   */
  public static Connection open(Map<String, HeapTable> tables) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("threads", "1");
    settings.setProperty("autoinstall_known_extensions", "false");
    Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
    try {
      for (Map.Entry<String, HeapTable> table : tables.entrySet()) {
        copy(table.getKey(), table.getValue(), connection.unwrap(DuckDBConnection.class));
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static void copy(String name, HeapTable table, DuckDBConnection connection)
      throws SQLException {
    List<RelDataTypeField> fields = table.getRowType(new JavaTypeFactoryImpl()).getFieldList();
    String columns =
        fields.stream()
            .map(field -> quote(field.getName()) + " " + field.getType().getSqlTypeName())
            .collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE " + quote(name) + " (" + columns + ")");
    }
    try (DuckDBAppender appender =
        connection.createAppender(DuckDBConnection.DEFAULT_SCHEMA, name)) {
      for (@Nullable Object[] row : table.rows()) {
        appender.beginRow();
        for (RelDataTypeField field : fields) {
          append(appender, field.getType().getSqlTypeName(), row[field.getIndex()]);
        }
        appender.endRow();
      }
    }
  }

  private static void append(DuckDBAppender appender, SqlTypeName type, @Nullable Object value)
      throws SQLException {
    if (value == null) {
      appender.appendNull();
      return;
    }
    switch (type) {
      case INTEGER -> appender.append((int) value);
      case BIGINT -> appender.append((long) value);
      case DOUBLE -> appender.append((double) value);
      case DATE -> appender.append(LocalDate.ofEpochDay((int) value));
      case VARCHAR -> appender.append((String) value);
      default -> throw new IllegalArgumentException("Cannot copy " + type + " to DuckDB");
    }
  }

  private static String quote(String name) {
    return CalciteSqlDialect.DEFAULT.quoteIdentifier(name);
  }
}
