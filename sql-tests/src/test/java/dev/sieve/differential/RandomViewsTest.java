package dev.sieve.differential;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.materialize.Lattice;
import org.apache.calcite.materialize.MaterializationService;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.MaterializedViewTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs statements that are nearly a materialised view's or a lattice's, with that and without.
 * {@code -Drounds=n} and {@code -Dseed=n} make the run long.
 */
class RandomViewsTest {
  private static final String STAR = "r JOIN s ON r.z = s.z";
  private static final List<String> JOINS =
      List.of(
          "r",
          "r",
          "r JOIN s ON r.x = s.x",
          "s JOIN r ON r.x = s.x",
          "r LEFT JOIN s ON r.x = s.x",
          "r JOIN s ON r.x = s.x JOIN s t ON r.y = t.y",
          "r JOIN s ON r.x = s.x JOIN s t ON r.y = t.y JOIN s u ON u.x = t.x");
  private static final List<String> CONDITIONS =
      List.of(
          "r.x > 0",
          "r.x > 1",
          "r.x < 3",
          "r.x = r.y",
          "r.x <> 2",
          "r.y = 1",
          "r.y IS NULL",
          "r.y IS NOT NULL",
          "r.y IN (0, 1, 3)",
          "r.y NOT IN (1, 2)",
          "(r.x = 1 OR r.y IS NULL)",
          "(r.y > 1) IS NOT TRUE",
          "r.z > 9",
          "(r.x > 2) IS NOT TRUE",
          "CASE WHEN r.x > 2 THEN r.y ELSE r.z END > 0",
          "r.x BETWEEN 1 AND 2",
          "r.x >= 1",
          "r.x IS NOT NULL",
          "(r.x > 2 OR r.y > 2)",
          "r.z > 1",
          "r.z = 7",
          "r.x = 2",
          "r.x + r.y = 3",
          "r.y / 2 = 1",
          "r.y IN (SELECT y FROM s)");
  private static final List<String> KEYS = List.of("r.x", "r.y", "r.z", "r.x + r.y", "r.y / 2");
  private static final List<String> FUNCTIONS =
      List.of(
          "COUNT(*)",
          "COUNT(r.y)",
          "SUM(r.y)",
          "SUM(r.z)",
          "MIN(r.y)",
          "MAX(r.x)",
          "AVG(r.y)",
          "COUNT(DISTINCT r.y)",
          "SUM(DISTINCT r.y)",
          "SUM(r.z) FILTER (WHERE r.y > 0)",
          "COUNT(*) FILTER (WHERE r.x = 1)");

  /** {@code functions} is null unless it groups. */
  private record Shape(
      String from, List<String> where, List<String> keys, List<String> functions, String sets) {
    String sql() {
      List<String> items = new ArrayList<>(keys);
      items.addAll(functions == null ? List.of() : functions);
      return "SELECT %s FROM %s%s%s"
          .formatted(
              items.isEmpty()
                  ? "COUNT(*) AS c"
                  : IntStream.range(0, items.size())
                      .mapToObj(i -> items.get(i) + " AS c" + i)
                      .collect(joining(", ")),
              from,
              where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where),
              functions == null || keys.isEmpty()
                  ? ""
                  : " GROUP BY " + sets.formatted(String.join(", ", keys)));
    }
  }

  @Test
  void aViewChangesNoAnswer() throws SQLException {
    long first = Long.getLong("seed", 0);
    boolean used = false;
    for (long seed = first; seed < first + Long.getLong("rounds", 40); seed++) {
      Dice dice = new Dice(seed);
      Map<String, Table> tables = tables(dice);
      Shape view = view(dice);
      used |= check(tables, view.sql(), near(dice, view).sql());
    }
    assertTrue(used);
  }

  /** Each statement may add a tile, which later ones then roll up. */
  @Test
  void aLatticeChangesNoAnswer() throws SQLException {
    long first = Long.getLong("seed", 0);
    for (long seed = first; seed < first + Long.getLong("rounds", 40); seed += 5) {
      Dice dice = new Dice(seed);
      checkLattice(dice, Stream.generate(() -> nearStar(dice).sql()).limit(5).toList());
    }
  }

  @Test
  void aTileServesOnlyTheLatticesJoinAndItsOwnMeasures() throws SQLException {
    List<String> statements =
        List.of(
            "SELECT r.y, s.w, SUM(r.x) FROM r, s WHERE s.z = r.z GROUP BY r.y, s.w",
            "SELECT s.w, AVG(r.x), COUNT(*) FROM s JOIN r ON r.z = s.z AND r.y > s.w GROUP BY s.w",
            "SELECT COUNT(*), SUM(r.x) FROM r WHERE r.y > 9",
            "SELECT s.w, SUM(r.y) FROM r JOIN s ON r.z = s.z WHERE r.y > 0 GROUP BY s.w",
            "SELECT COUNT(*) FROM r JOIN s ON r.y = s.z",
            "SELECT COUNT(*) FROM r, s",
            "SELECT COUNT(*) FROM r LEFT JOIN s ON r.z = s.z AND s.w = 1 WHERE s.z IS NULL");
    assertEquals(
        List.of(true, true, true, false, false, false, false),
        checkLattice(new Dice(1), statements));
  }

  /** Returns whether each statement has used a tile. */
  private static List<Boolean> checkLattice(Dice dice, List<String> statements)
      throws SQLException {
    List<Object[]> dimension =
        IntStream.range(0, 4).mapToObj(z -> new Object[] {dice.value(25), z}).toList();
    Map<String, Table> tables =
        Map.of("R", table(dice, 60), "S", HeapTable.of("W INTEGER NULL, Z INTEGER", dimension));
    try (Connection plain = Jdbc.sieve("", tables);
        Connection sieve = Jdbc.sieve("", tables)) {
      SchemaPlus root = sieve.unwrap(CalciteConnection.class).getRootSchema();
      root.add("STAR", Lattice.create(CalciteSchema.from(root), "SELECT 1 FROM " + STAR, true));
      List<Boolean> used = new ArrayList<>();
      for (String sql : statements) {
        assertEquals(
            Jdbc.rows(plain, sql), assertDoesNotThrow(() -> Jdbc.rows(sieve, sql), sql), sql);
        used.add(Jdbc.rows(sieve, "EXPLAIN PLAN FOR " + sql).toString().contains("m{"));
      }
      return used;
    } finally {
      MaterializationService.instance().clear();
    }
  }

  private static Shape nearStar(Dice dice) {
    String from =
        dice.pick(
            "r",
            STAR,
            STAR + " AND r.x > s.w",
            "s JOIN r ON r.z = s.z",
            "(SELECT y AS x, x + 1 AS y, z FROM r WHERE y <> 1) r JOIN s ON r.z = s.z",
            "r LEFT JOIN s ON r.z = s.z",
            "r JOIN s ON r.y = s.z");
    List<String> keys = some(dice, KEYS, 25);
    keys.addAll(some(dice, List.of("s.w"), from.equals("r") ? 0 : 50));
    return new Shape(
        from,
        some(dice, CONDITIONS, 3),
        keys,
        some(dice, FUNCTIONS, 15),
        dice.pick("%s", "%s", "ROLLUP (%s)"));
  }

  /** Calcite answers each of these wrongly from the view, or fails. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT r.x, r.y FROM r JOIN s ON r.x = s.x WHERE r.y = 1 | SELECT r.x, r.y FROM r JOIN s ON r.x = s.x
          SELECT x, y FROM r GROUP BY x, y | SELECT x, y, MAX(x) FROM r WHERE y > 1 GROUP BY x, y
          SELECT x, y, z, COUNT(*) AS c FROM r GROUP BY x, y, z | SELECT z, COUNT(*) FROM r WHERE x + y = 3 GROUP BY z
          SELECT x, COUNT(*) AS c FROM r GROUP BY x | SELECT COUNT(*) FROM r WHERE x = 9
          SELECT x, y, z FROM r | SELECT MIN(y), AVG(y) FROM r WHERE y IS NULL AND y / 2 = 1
          SELECT x, y FROM r WHERE y IS NOT NULL | SELECT x, y FROM r WHERE (y > 1) IS NOT TRUE
          SELECT x, y FROM r WHERE y > 1 | SELECT r.x FROM r JOIN s ON r.x = s.x WHERE (r.y > 2) IS NOT TRUE
          """)
  void aViewThatSeemsToCoverAStatementChangesNoAnswer(String view, String sql) throws SQLException {
    check(tables(new Dice(1)), view, sql);
  }

  /** Returns whether the view was used. */
  private static boolean check(Map<String, Table> tables, String view, String sql)
      throws SQLException {
    try (Connection connection = Jdbc.sieve("sieve.planCache=0", tables)) {
      List<String> expected = Jdbc.rows(connection, sql);
      SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
      root.add(
          "V",
          MaterializedViewTable.create(
              CalciteSchema.from(root), view, List.of(), List.of("V"), "KEPT", false));
      String both = view + "\n" + sql;
      assertEquals(expected, assertDoesNotThrow(() -> Jdbc.rows(connection, sql), both), both);
      return Jdbc.rows(connection, "EXPLAIN PLAN FOR " + sql).toString().contains("KEPT");
    } finally {
      MaterializationService.instance().clear();
    }
  }

  private static Map<String, Table> tables(Dice dice) {
    return Map.of("R", table(dice, 60), "S", table(dice, 5));
  }

  private static Shape view(Dice dice) {
    return new Shape(
        dice.pick(JOINS),
        some(dice, CONDITIONS, 3),
        some(dice, dice.percent(60) ? KEYS.subList(0, 3) : KEYS, 70),
        dice.percent(70) ? some(dice, FUNCTIONS, 40) : null,
        dice.percent(90) ? "%s" : "ROLLUP (%s)");
  }

  /** A statement that the view may or may not answer. */
  private static Shape near(Dice dice, Shape view) {
    List<String> where = new ArrayList<>(some(dice, view.where, 70));
    where.addAll(some(dice, CONDITIONS, 4));
    List<String> functions = some(dice, FUNCTIONS, view.functions == null ? 20 : 6);
    if (view.functions != null) {
      functions.addAll(some(dice, view.functions, 50));
    }
    return new Shape(
        dice.percent(80) ? view.from : dice.pick(JOINS),
        where,
        some(dice, view.keys, dice.pick(List.of(30, 60, 100))),
        dice.percent(view.functions == null ? 50 : 92) ? functions : null,
        dice.pick("%s", "%s", "%s", "ROLLUP (%s)", "GROUPING SETS ((%s), ())"));
  }

  private static List<String> some(Dice dice, List<String> all, int percent) {
    return new ArrayList<>(all.stream().filter(item -> dice.percent(percent)).toList());
  }

  private static Table table(Dice dice, int size) {
    List<Object[]> rows = new ArrayList<>();
    while (rows.size() < size) {
      rows.add(new Object[] {dice.value(15), dice.value(25), dice.value(0)});
    }
    return HeapTable.of("X INTEGER NULL, Y INTEGER NULL, Z INTEGER", rows);
  }
}
