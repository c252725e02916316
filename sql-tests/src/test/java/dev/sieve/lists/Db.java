package dev.sieve.lists;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A connection with tables, and queries whose answers fit in a line. */
final class Db implements AutoCloseable {
  private final Connection connection;

  private Db(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  static Db sieve() throws SQLException {
    return sieve("");
  }

  static Db sieve(String properties) throws SQLException {
    return new Db("jdbc:sieve:" + properties);
  }

  static Db stock() throws SQLException {
    return new Db("jdbc:calcite:");
  }

  /** A table of ID, which counts from 0, and X. */
  static HeapTable column(RelProtoDataType type, List<? extends @Nullable Object> values) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    values.forEach(value -> rows.add(new @Nullable Object[] {rows.size(), value}));
    return HeapTable.of(
        types ->
            types
                .builder()
                .add("ID", SqlTypeName.INTEGER)
                .add("X", type.apply(types))
                .nullable(true)
                .build(),
        rows);
  }

  static HeapTable column(SqlTypeName type, @Nullable Object... values) {
    return column(types -> types.createSqlType(type), Arrays.asList(values));
  }

  /** Items that make any list a long one: the odd numbers from 1001 on, each after a comma. */
  static String padding(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> ", " + (1001 + 2 * i))
        .collect(Collectors.joining());
  }

  static String items(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
  }

  static void assertContains(@Nullable String text, String... parts) {
    for (String part : parts) {
      assertTrue(text != null && text.contains(part), () -> "no '" + part + "' in: " + text);
    }
  }

  /** The rows, sorted as strings, with blanks between them and {@code |} between columns. */
  static String rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        values.add(result.getString(i));
      }
      rows.add(String.join("|", values));
    }
    Collections.sort(rows);
    return String.join(" ", rows);
  }

  /** Binds the parameters with {@code setObject}, and runs the statement. */
  static String rows(PreparedStatement statement, @Nullable Object... parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    try (ResultSet result = statement.executeQuery()) {
      return rows(result);
    }
  }

  String rows(String sql, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return rows(statement, parameters);
    }
  }

  String plan(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery("explain plan for " + sql));
    }
  }

  /** The messages of the error that a query must end in, and of its causes. */
  String failure(String sql, @Nullable Object... parameters) {
    Throwable error = assertThrows(SQLException.class, () -> rows(sql, parameters));
    return Throwables.getCausalChain(error).stream()
        .map(cause -> String.valueOf(cause.getMessage()).replace(sql, ""))
        .collect(Collectors.joining("\n"));
  }

  Db with(String name, Table table) throws SQLException {
    schema().add(name, table);
    return this;
  }

  SchemaPlus schema() throws SQLException {
    return connection.unwrap(CalciteConnection.class).getRootSchema();
  }

  Connection connection() {
    return connection;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
