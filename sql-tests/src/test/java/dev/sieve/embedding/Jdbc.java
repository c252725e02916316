package dev.sieve.embedding;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.profile.NodeFigures;
import dev.sieve.profile.NodeProfile;
import dev.sieve.profile.QueryListener;
import dev.sieve.profile.QueryProfile;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/** Connects and queries, in a line each. */
public final class Jdbc {
  private Jdbc() {}

  public static Connection sieve(String properties, Map<String, ? extends Table> tables)
      throws SQLException {
    return connect("jdbc:sieve:" + properties, tables);
  }

  static Connection stock(Map<String, ? extends Table> tables) throws SQLException {
    return connect("jdbc:calcite:", tables);
  }

  /** The rows, sorted as strings, with {@code |} between columns. */
  public static List<String> rows(Connection connection, String sql) throws SQLException {
    return rowsInOrder(connection, sql).stream().sorted().toList();
  }

  static List<String> rows(ResultSet result) throws SQLException {
    return rowsInOrder(result).stream().sorted().toList();
  }

  /** The rows as they come, with {@code |} between columns. */
  public static List<String> rowsInOrder(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rowsInOrder(statement.executeQuery(sql));
    }
  }

  private static List<String> rowsInOrder(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        values.add(result.getString(i));
      }
      rows.add(String.join("|", values));
    }

    return rows;
  }

  static String value(Connection connection, String sql) throws SQLException {
    return Iterables.getOnlyElement(rows(connection, sql));
  }

  static String plan(Connection connection, String sql) throws SQLException {
    return value(connection, "explain plan for " + sql);
  }

  /** Runs a query to its end, and returns what a listener is told. */
  static QueryProfile profile(Connection connection, String sql) throws SQLException {
    List<QueryProfile> profiles = new ArrayList<>();
    QueryListener listener = profiles::add;
    SieveConnection sieve = connection.unwrap(SieveConnection.class);
    sieve.addListener(listener);
    rows(connection, sql);
    sieve.removeListener(listener);
    return Iterables.getOnlyElement(profiles);
  }

  /** The figures of the first node of a type. */
  static NodeFigures figures(QueryProfile profile, String type) {
    return profile.nodes().stream()
        .filter(node -> node.type().equals(type))
        .map(NodeProfile::figures)
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + type + " in\n" + profile));
  }

  public static void assertContains(@Nullable String text, String... parts) {
    for (String part : parts) {
      assertTrue(text != null && text.contains(part), () -> "no '" + part + "' in: " + text);
    }
  }

  private static Connection connect(String url, Map<String, ? extends Table> tables)
      throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    tables.forEach(connection.unwrap(CalciteConnection.class).getRootSchema()::add);
    return connection;
  }
}
