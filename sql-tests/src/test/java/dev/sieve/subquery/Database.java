package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import dev.sieve.data.HeapTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/**
 * A connection with the tables {@code O} and {@code I}, each of {@code ID}, {@code G} and {@code
 * X}.
 */
record Database(Connection connection) implements AutoCloseable {
  static final String O = "(1, 1, 4), (2, 1, null), (3, 2, 5), (4, 3, 0), (5, null, 4)";
  static final String I =
      "(1, 1, 4), (2, 1, 8), (3, 2, null), (4, 2, 5), (5, null, 4), (6, 7, 1), (7, 7, 2)";

  static Database sieve(String properties) throws SQLException {
    return open("jdbc:sieve:" + properties);
  }

  static Database stock() throws SQLException {
    return open("jdbc:calcite:");
  }

  private static Database open(String url) throws SQLException {
    Database database = new Database(DriverManager.getConnection(url));
    database.schema().add("O", table(O));
    database.schema().add("I", table(I));
    return database;
  }

  static HeapTable table(String values) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (String row : Splitter.on("), (").split(values.substring(1, values.length() - 1))) {
      rows.add(Splitter.on(", ").splitToStream(row).map(Ints::tryParse).toArray());
    }
    return HeapTable.of("ID INTEGER, G INTEGER NULL, X INTEGER NULL", rows);
  }

  SchemaPlus schema() throws SQLException {
    return connection.unwrap(CalciteConnection.class).getRootSchema();
  }

  /** Returns the rows sorted as strings, with blanks between them and colons between columns. */
  String rows(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement.executeQuery());
    }
  }

  String plan(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery("explain plan for " + sql));
    }
  }

  /** Returns the message of the error at the bottom of the one that the query must end in. */
  String failure(String sql) {
    return String.valueOf(
        Throwables.getRootCause(assertThrows(Throwable.class, () -> rows(sql))).getMessage());
  }

  private static String rows(ResultSet results) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (results.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
        values.add(results.getString(i));
      }
      rows.add(String.join(":", values));
    }
    Collections.sort(rows);
    return String.join(" ", rows);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
