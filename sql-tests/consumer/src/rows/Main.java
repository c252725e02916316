import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Prints the answer and the plan of a join over a model's view. It needs no Arrow and no flag. */
public final class Main {
  private static final String MODEL =
      "{version: '1.0', defaultSchema: 'S', schemas: [{name: 'S', tables: [{name: 'T', type:"
          + " 'view', sql: 'SELECT * FROM (VALUES 40, 2, 7) AS t(id)'}]}]}";
  private static final String QUERY =
      "SELECT 'sum=' || SUM(id) FROM t WHERE id IN (SELECT 42 - id FROM t)";

  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sieve:model=inline:" + MODEL);
        Statement statement = connection.createStatement()) {
      for (String sql : new String[] {QUERY, "EXPLAIN PLAN FOR " + QUERY}) {
        ResultSet results = statement.executeQuery(sql);
        results.next();
        System.out.println(results.getString(1));
      }
    }
  }
}
