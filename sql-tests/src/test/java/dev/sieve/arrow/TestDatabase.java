package dev.sieve.arrow;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;

/** A connection, and its answers as text. */
public record TestDatabase(Connection connection) implements AutoCloseable {
  public static final String STOCK = "jdbc:calcite:";
  public static final String SIEVE = "jdbc:sieve:";
  public static final String TWO_THREADS = "jdbc:sieve:sieve.threads=2;";

  public static TestDatabase of(String url, Map<String, ? extends Table> tables)
      throws SQLException {
    Connection connection = DriverManager.getConnection(url + "lex=JAVA;timeZone=UTC");
    tables.forEach(connection.unwrap(CalciteConnection.class).getRootSchema()::add);
    return new TestDatabase(connection);
  }

  public static TestDatabase of(String url, Path directory) throws SQLException {
    return new TestDatabase(
        DriverManager.getConnection(
            url
                + (url.contains("timeZone=") ? "" : "timeZone=UTC;")
                + "lex=JAVA;schemaFactory=dev.sieve.arrow.ArrowSchemaFactory;"
                + "schema.directory="
                + directory));
  }

  /** The rows in the order in which they come, with {@code |} between columns. */
  public List<String> rows(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement);
    }
  }

  public static List<String> rows(PreparedStatement statement) throws SQLException {
    try (ResultSet result = statement.executeQuery()) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          String text = result.getString(i);
          boolean binary = result.getMetaData().getColumnTypeName(i).endsWith("BINARY");
          cells.add(text != null && binary ? new ByteString(result.getBytes(i)).toString() : text);
        }
        rows.add(String.join("|", cells));
      }
      return rows;
    }
  }

  public String plan(String sql) throws SQLException {
    return rows("explain plan for " + sql).get(0);
  }

  /** Asserts that the query fails with a message that has all of these parts. */
  public void assertFails(String sql, String... parts) {
    assertMentions(assertThrows(SQLException.class, () -> rows(sql)), parts);
  }

  public static void assertMentions(Throwable error, String... parts) {
    String messages = Throwables.getCausalChain(error).toString();
    for (String part : parts) {
      assertTrue(messages.contains(part), () -> "No " + part + " in " + messages);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
