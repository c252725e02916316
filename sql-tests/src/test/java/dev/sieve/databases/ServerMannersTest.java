package dev.sieve.databases;

import static dev.sieve.databases.StoredDataTest.add;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Equivalence;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How Sieve treats a server's connections. */
class ServerMannersTest {
  private static final int MANY_ROWS = 5_000_000;

  /** Reads the view V of a database to its end, and prints the count of its rows. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection sieve = DriverManager.getConnection("jdbc:sieve:caseSensitive=false");
        Statement statement = sieve.createStatement()) {
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      root.add(
          "A",
          JdbcSchema.create(
              root, "A", JdbcSchema.dataSource(arguments[0], null, null, null), null, null));
      System.out.print(readAll(statement.executeQuery("SELECT * FROM a.v")));
    }
  }

  private static ScratchDatabase withView(Engine engine, String columns, int rows)
      throws SQLException {
    assumeTrue(Engine.available().contains(engine), "it needs sql-tests/databases/check");
    String numbers =
        engine == Engine.POSTGRESQL ? "(SELECT GENERATE_SERIES(1, %d) seq) n" : "seq_1_to_%d";
    return engine
        .create()
        .run("CREATE VIEW v AS SELECT " + columns + " FROM " + numbers.formatted(rows));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
  void aLargeResultStreamsThroughASmallHeap(Engine engine) throws Exception {
    assumeTrue(!Boolean.getBoolean("databases.short"), "it is part of the long form");
    try (ScratchDatabase a = withView(engine, "seq AS id, CONCAT('row ', seq) AS s", MANY_ROWS)) {
      Process reader =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx200m",
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  getClass().getName(),
                  a.url())
              .redirectErrorStream(true)
              .start();
      assertEquals(
          "" + MANY_ROWS,
          new String(reader.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  /** Without the cancel, the server would sleep for an hour. */
  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aFetchEndsWithItsStatementAndLeavesTheConnectionAsItWas(Engine engine) throws SQLException {
    String sleep =
        engine == Engine.POSTGRESQL ? "LENGTH(CAST(PG_SLEEP(3600) AS TEXT))" : "SLEEP(3600)";
    try (ScratchDatabase a =
            withView(
                engine, "seq AS id, CASE WHEN seq = 20000 THEN " + sleep + " END AS k", 30_000);
        Connection sieve = ScratchDatabase.sieve("")) {
      a.run("CREATE TABLE t (id INTEGER)");
      a.addTo(sieve, "A", lending(a.direct()));
      for (boolean autoCommit : List.of(true, false)) {
        a.direct().setAutoCommit(autoCommit);
        a.run("INSERT INTO t VALUES (1)");
        try (Statement statement = sieve.createStatement()) {
          statement.setQueryTimeout(1);
          assertThrows(
              SQLTimeoutException.class,
              () -> readAll(statement.executeQuery("SELECT * FROM a.v")));
        }
        if (autoCommit) {
          try (Statement statement = sieve.createStatement()) {
            assertTrue(statement.executeQuery("SELECT * FROM a.v").next());
          }
        }
        assertEquals(autoCommit, a.direct().getAutoCommit());
        assertEquals(List.of(autoCommit ? "1" : "2"), a.rows("SELECT COUNT(*) FROM t"));
      }
      a.direct().rollback();
      a.direct().setAutoCommit(true);
      assertEquals(List.of("1"), a.rows("SELECT COUNT(*) FROM t"));
    }
  }

  @Test
  void aHostsTransactionOutlivesErrors() throws SQLException {
    try (ScratchDatabase a =
            withView(Engine.POSTGRESQL, "seq AS id, 1 / (seq - 5000) AS k", 6_000);
        Connection sieve = ScratchDatabase.sieve("")) {
      a.run("CREATE TYPE mood AS ENUM ('glad')", "CREATE TABLE t (id INTEGER PRIMARY KEY, e mood)");
      a.addTo(sieve, "A", lending(a.direct()));
      add(
          sieve,
          "WORDS",
          HeapTable.of("S VARCHAR(9)", List.of(new Object[] {"glad"}, new Object[] {"no label"})));
      a.direct().setAutoCommit(false);
      assertEquals(1, StoredDataTest.update(sieve, "INSERT INTO a.t VALUES (1, ?)", "glad"));
      assertEquals(List.of("1"), Jdbc.rows(sieve, "SELECT id FROM words JOIN a.t ON s = e"));
      assertEquals(
          "22012",
          assertThrows(SQLException.class, () -> Jdbc.rows(sieve, "SELECT * FROM a.v"))
              .getSQLState());
      assertEquals(
          "23505",
          assertThrows(
                  SQLException.class,
                  () -> StoredDataTest.update(sieve, "INSERT INTO a.t (id) VALUES (1)"))
              .getSQLState());
      assertEquals(List.of("1|glad"), a.rows("SELECT * FROM t"));
      a.direct().rollback();
      a.direct().setAutoCommit(true);
      assertEquals(List.of(), a.rows("SELECT * FROM t"));
    }
  }

  private static long readAll(ResultSet rows) throws SQLException {
    long count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }

  /** A source that lends one connection, as one that takes part in a host's transaction does. */
  private static DataSource lending(Connection held) {
    Object lent =
        Proxy.newProxyInstance(
            ServerMannersTest.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("close") ? null : method.invoke(held, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return (DataSource)
        Proxy.newProxyInstance(
            ServerMannersTest.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "hashCode" -> System.identityHashCode(proxy);
                  case "equals" -> Equivalence.identity().equivalent(proxy, arguments[0]);
                  default -> lent;
                });
  }
}
