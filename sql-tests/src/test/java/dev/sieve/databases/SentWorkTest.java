package dev.sieve.databases;

import static dev.sieve.databases.StoredDataTest.addNumbers;
import static dev.sieve.databases.StoredDataTest.column;
import static dev.sieve.embedding.Jdbc.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A database is asked for no more rows, and no more work, than the answer needs. */
class SentWorkTest {
  private static final int ROWS = 5_000;

  static List<Engine> engines() {
    return Engine.available().stream()
        .filter(engine -> Engine.hasServers() ? engine != Engine.HSQLDB : engine == Engine.SQLITE)
        .toList();
  }

  private static ScratchDatabase orders(Engine engine) throws SQLException {
    return engine
        .create()
        .run(
            "CREATE TABLE t (id INTEGER NOT NULL PRIMARY KEY, cust INTEGER, s VARCHAR(9))",
            "CREATE INDEX by_id ON t (id)",
            IntStream.range(0, ROWS)
                .mapToObj(i -> "(%d, %d, '%s')".formatted(i, i / 2, (i % 2 == 0 ? "a" : "B") + i))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aLimitReachesTheDatabase(Engine engine) throws SQLException {
    Map<String, List<String>> pages =
        Map.of(
            "SELECT id FROM a.t LEFT JOIN numbers ON k = cust ORDER BY id DESC LIMIT 2 OFFSET 1",
                List.of("4998", "4997"),
            "SELECT s FROM numbers RIGHT JOIN a.t ON k = cust ORDER BY s LIMIT 2",
                List.of("B1", "B1001"),
            "SELECT id FROM a.t UNION ALL SELECT k FROM numbers ORDER BY 1 LIMIT 3",
                List.of("0", "1", "1"),
            "SELECT INITCAP(s) FROM a.t ORDER BY -id LIMIT 2", List.of("B4999", "A4998"),
            "SELECT id, id IN (SELECT k FROM numbers) FROM a.t ORDER BY id LIMIT 2",
                List.of("0|false", "1|true"),
            "SELECT 1 FROM a.t LEFT JOIN numbers ON k = cust LIMIT 1", List.of("1"),
            "SELECT id FROM a.t ORDER BY id OFFSET 4999", List.of("4999"));
    try (ScratchDatabase a = orders(engine);
        Connection sieve = ScratchDatabase.sieve("", a);
        SentSql sent = new SentSql()) {
      addNumbers(sieve, 3);
      for (Map.Entry<String, List<String>> page : pages.entrySet()) {
        assertEquals(page.getValue(), Jdbc.rowsInOrder(sieve, page.getKey()), page.getKey());
        List<String> statements = sent.take();
        assertTrue(
            statements.stream().allMatch(sql -> sql.matches("(?s).*(LIMIT|FETCH|OFFSET).*")),
            statements::toString);
      }
      assertEquals(
          List.of("2", "3"),
          column(
                  sieve,
                  "SELECT id FROM a.t LEFT JOIN numbers ON k = cust ORDER BY id OFFSET ? ROWS FETCH NEXT ? ROWS ONLY",
                  2,
                  2)
              .stream()
              .map(Object::toString)
              .toList());
      assertTrue(sent.take().get(0).matches("(?s).*(LIMIT|FETCH NEXT) 4.*"));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aCorrelatedSubQueryWithoutAnIndexGoesAsAJoin(Engine engine) throws SQLException {
    try (ScratchDatabase a = orders(engine);
        Connection sieve = ScratchDatabase.sieve("", a);
        SentSql sent = new SentSql()) {
      boolean perRow = engine != Engine.DUCKDB && engine != Engine.H2;
      for (String query :
          List.of(
              "SELECT COUNT(*) - 1 FROM a.t p WHERE p.cust = o.id",
              "SELECT cust + 1 FROM a.t p WHERE p.cust = o.id AND (id = 0 OR id > 9)")) {
        assertEquals(
            List.of("1"), Jdbc.rows(sieve, "SELECT (" + query + ") FROM a.t o WHERE id = 0"));
        String sql = Iterables.getOnlyElement(sent.take());
        assertEquals(perRow, sql.contains(" JOIN "), sql);
      }
      assertThrows(
          SQLException.class,
          () ->
              Jdbc.rows(
                  sieve,
                  "SELECT (SELECT id FROM a.t p WHERE p.cust = o.id) FROM a.t o WHERE id = 0"));
      sent.take();
      assertEquals(
          List.of("1"),
          Jdbc.rows(
              sieve,
              "SELECT (SELECT COUNT(*) FROM a.t p WHERE p.id = o.cust) FROM a.t o WHERE id = 0"));
      assertFalse(sent.take().toString().contains(" JOIN "));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void whatTheDatabaseLacksHoldsBackNothingElse(Engine engine) throws SQLException {
    try (ScratchDatabase a = orders(engine);
        Connection sieve = ScratchDatabase.sieve("", a);
        SentSql sent = new SentSql()) {
      assertEquals(
          List.of("2"),
          Jdbc.rows(
              sieve,
              "SELECT COUNT(*) FROM a.t x JOIN a.t y ON x.id = y.cust AND INITCAP(x.s) <> y.s WHERE x.id = 7 AND y.id < EXTRACT(YEAR FROM CURRENT_DATE) AND y.s <> INITCAP('none')"));
      assertContains(Iterables.getOnlyElement(sent.take()), " JOIN ", "= 7", "None");
      assertEquals(
          List.of("2"),
          Jdbc.rows(sieve, "SELECT COUNT(*) FROM a.t WHERE s = 'a8' OR INITCAP(s) = 'A6'"));
      assertContains(Iterables.getOnlyElement(sent.take()), "= 'a8'");
      if (engine != Engine.SQLITE) {
        assertEquals(1, Jdbc.rows(sieve, "SELECT id FROM a.t ORDER BY RAND() LIMIT 1").size());
        assertContains(Iterables.getOnlyElement(sent.take()), "RAND");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aLargeTableIsNotFetchedToLearnThatItIsLarge(Engine engine) throws SQLException {
    try (ScratchDatabase a = orders(engine);
        ScratchDatabase b =
            Engine.H2.create().run("CREATE TABLE t (k INTEGER)", "INSERT INTO t VALUES 7, 4999");
        Connection sieve = ScratchDatabase.sieve("", a, b);
        SentSql sent = new SentSql()) {
      String sql = "SELECT id FROM b.t y JOIN a.t x ON id = k WHERE INITCAP(s) > 'B4'";
      assertEquals(List.of("4999", "7"), Jdbc.rows(sieve, sql));
      List<String> statements = sent.take();
      assertTrue(
          statements.stream().allMatch(text -> text.matches("(?s).*(LIMIT|FETCH|4999).*")),
          statements::toString);
      String plan =
          Jdbc.rows(sieve, "EXPLAIN ANALYZE " + sql).toString().replaceAll("[\\s|]+", " ");
      assertEquals(
          statements.stream().filter(text -> text.contains("4097")).count(),
          Pattern.compile("(LIMIT|NEXT) 4097").matcher(plan).results().count(),
          plan);
      assertContains(plan, "4999)");
    }
  }
}
