package dev.sieve.subquery;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a JDBC source is sent. Its schema {@code J} has the same tables as the heap. */
class AdapterTest {
  private static final String URL = "jdbc:hsqldb:mem:subqueries";

  @BeforeAll
  static void createTables() throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL, "SA", "");
        Statement statement = connection.createStatement()) {
      for (String table : List.of("o", "i", "sink")) {
        statement.execute("create table " + table + " (id int not null, g int, x int)");
      }
      statement.execute("insert into o values " + Database.O);
      statement.execute("insert into i values " + Database.I);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from j.o where x not in (select x from j.i where x > 4)",
        "select id from j.o where x not in (select x from j.i where i.g = o.g)",
        "select id from j.o where not exists (select 1 from j.i where i.g = o.g)",
        "select id from j.o where not exists (select 1 from j.i where (i.x = o.x) is not false)",
        "select id from j.o where x not in (select x from j.i order by id limit 0)",
        "select id, id in (select id + 2 from j.i) from j.o",
        "select count(*) from j.o where id = 2 or x in (select x from j.i)"
      })
  void sendsItWhole(String sql) throws SQLException {
    try (Database sieve = withSource(Database.sieve(""))) {
      assertTrue(Iterables.getOnlyElement(sent(sieve, sql)).contains("(SELECT"), sieve.plan(sql));
      assertEquals(sieve.rows(sql.replace("j.", "")), sieve.rows(sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from j.o where x not in (select max(x) from j.i where i.g = o.g)",
        "select id from j.o where x in (select count(*) over () + 2 from j.i where i.g = o.g)",
        "select id, (g, x) in (select g, x from j.i) from j.o"
      })
  void answersWhatCalciteGetsWrong(String sql) throws SQLException {
    try (Database sieve = withSource(Database.sieve(""));
        Database stock = withSource(Database.stock())) {
      assertEquals(sieve.rows(sql.replace("j.", "")), sieve.rows(sql));
      assertNotEquals(stock.rows(sql), sieve.rows(sql));
    }
  }

  @Test
  void sendsTheFiltersOfEitherSideOfAMixedSubQuery() throws SQLException {
    try (Database sieve = withSource(Database.sieve(""))) {
      String inner =
          "select id from o where x not in (select x from j.i where i.g = o.g and i.id > 1)";
      assertTrue(
          sent(sieve, inner).get(0).startsWith("SELECT t0.G, t0.X FROM PUBLIC.I AS t0 WHERE "),
          sieve.plan(inner));
      assertTrue(sent(sieve, inner).get(0).contains("t0.ID > 1"), sieve.plan(inner));
      assertEquals(
          List.of("SELECT t0.X FROM PUBLIC.O AS t0 WHERE t0.ID > 1"),
          sent(
              sieve,
              "select m from (select *, x in (select x from i) as m from j.o) where id > 1"));
    }
  }

  @Test
  void sendsTheSubQueryThatItCanBesideOneThatItCannot() throws SQLException {
    String sql =
        "select id from j.o where g in (select g + 1 from i) and not exists (select 1 from j.i where i.g = o.g)";
    try (Database sieve = withSource(Database.sieve(""))) {
      assertTrue(
          Iterables.getOnlyElement(sent(sieve, sql)).contains("NOT EXISTS"), sieve.plan(sql));
      assertEquals("4", sieve.rows(sql));
    }
  }

  @Test
  void changesRowsByASubQuery() throws SQLException {
    try (Database sieve = withSource(Database.sieve(""));
        Statement statement = sieve.connection().createStatement()) {
      statement.executeUpdate(
          "insert into j.sink select * from j.o where x not in (select x from j.i where i.g = o.g)");
      assertEquals("4 5", sieve.rows("select id from j.sink"));
    }
  }

  private static Database withSource(Database database) throws SQLException {
    SchemaPlus root = database.schema();
    root.add(
        "J",
        JdbcSchema.create(root, "J", JdbcSchema.dataSource(URL, null, "SA", ""), null, "PUBLIC"));
    return database;
  }

  private static List<String> sent(Database database, String sql) throws SQLException {
    List<String> sent = new ArrayList<>();
    Consumer<String> listener = text -> sent.add(text.replace("\"", "").replaceAll("\\s+", " "));
    Hook.Closeable hook = Hook.QUERY_PLAN.addThread(listener);
    try {
      database.rows(sql);
    } finally {
      hook.close();
    }
    return sent;
  }
}
