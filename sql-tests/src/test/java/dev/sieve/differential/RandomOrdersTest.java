package dev.sieve.differential;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Throwables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.Test;

/**
 * Calcite's planner leaves out a sort wherever it derives an order from a table's. So these
 * statements must give the same keys whether or not the tables declare that they are sorted. {@code
 * -Drounds=n} and {@code -Dseed=n} make the run long.
 */
class RandomOrdersTest {
  private static final List<String> TABLES = List.of("R", "S", "T");
  private static final List<String> SWITCHES =
      List.of(
          "",
          "",
          "sieve.threads=2;sieve.batchSize=2",
          "sieve.joins=false",
          "sieve.aggregates=false",
          "sieve.joinOrder=false",
          "sieve.lists=false");
  private static final List<String> DIRECTIONS =
      List.of("", "", "", " NULLS FIRST", " DESC", " DESC NULLS LAST");
  private static final String LONG_LIST =
      IntStream.range(0, 30).mapToObj(i -> "" + (1 + 5 * i)).collect(joining(", ", "(", ")"));

  @Test
  void aDeclaredOrderChangesNoAnswer() throws SQLException {
    long first = Long.getLong("seed", 0);
    List<String> failures = new ArrayList<>();
    for (long seed = first; seed < first + Long.getLong("rounds", 150); seed++) {
      Dice dice = new Dice(seed);
      List<RelCollation> orders = TABLES.stream().map(name -> order(dice)).toList();
      List<List<Object[]>> rows = orders.stream().map(order -> rows(dice, order)).toList();
      String key = dice.pick("x", "y") + dice.pick(DIRECTIONS);
      String keys = dice.percent(30) ? "x" + dice.pick(DIRECTIONS) + ", y" : key;
      String sql =
          "SELECT %s FROM %s q ORDER BY %s%s"
              .formatted(
                  keys.replaceAll(" [A-Z]+", ""),
                  relation(dice, 1 + dice.below(3)),
                  keys,
                  dice.pick("", "", "", " LIMIT 5", " LIMIT 1 OFFSET 1"));
      String switches = dice.pick(SWITCHES);
      boolean projects = dice.percent(30);
      List<String> expected = run("", tables(rows, List.of(), false), sql);
      List<String> actual;
      try {
        actual = run(switches, tables(rows, orders, projects), sql);
      } catch (SQLException | RuntimeException | AssertionError e) {
        actual =
            Throwables.getStackTraceAsString(Throwables.getRootCause(e)).lines().limit(12).toList();
      }
      if (!expected.equals(actual)) {
        failures.add(
            "%nseed %d %s %s, projects: %s%n%s%n%s%n%s"
                .formatted(seed, switches, orders, projects, sql, expected, actual));
      }
    }
    assertEquals(List.of(), failures);
  }

  /** A table or a query in parentheses, with the columns X and Y. */
  private static String relation(Dice dice, int depth) {
    if (depth == 0) {
      return dice.pick(TABLES);
    }
    String p = relation(dice, depth - 1);
    String q = relation(dice, dice.below(depth));
    return switch (dice.below(10)) {
      case 0, 1, 2 ->
          "(SELECT %s AS x, %s AS y FROM %s p %s JOIN %s q ON %s)"
              .formatted(
                  dice.pick("p.x", "q.x"),
                  dice.pick("p.x", "q.x", "p.y", "q.y"),
                  p,
                  dice.pick("INNER", "LEFT", "LEFT", "RIGHT", "FULL"),
                  q,
                  condition(dice));
      case 3 ->
          "(SELECT * FROM %s p WHERE %s EXISTS (SELECT 1 FROM %s q WHERE %s))"
              .formatted(p, dice.pick("", "NOT"), q, condition(dice));
      case 4 ->
          "(SELECT * FROM %s p %s SELECT * FROM %s q)"
              .formatted(p, dice.pick("UNION", "UNION ALL", "EXCEPT", "INTERSECT ALL"), q);
      case 5 ->
          "(SELECT x, %s(y) AS y FROM %s p GROUP BY %s)"
              .formatted(dice.pick("MIN", "COUNT"), p, dice.pick("x", "x, y", "ROLLUP (x)"));
      case 6 ->
          "(SELECT * FROM %s p ORDER BY x%s, y%s LIMIT 7)"
              .formatted(p, dice.pick(DIRECTIONS), dice.pick(DIRECTIONS));
      case 7 ->
          "(SELECT * FROM %s p WHERE %s)"
              .formatted(
                  p,
                  dice.pick(
                      "x = 2",
                      "y = 2",
                      "x = y",
                      "x IS NULL OR x <> 2",
                      "y IN (0, 2, 3)",
                      "x NOT IN " + LONG_LIST));
      default ->
          "(SELECT %s AS x, %s AS y FROM %s p)".formatted(expression(dice), expression(dice), p);
    };
  }

  private static String condition(Dice dice) {
    return dice.pick(
        "p.x = q.x",
        "p.x = q.x",
        "p.x = q.y",
        "p.x = q.x AND p.y = q.y",
        "p.y = q.y AND p.x = q.x",
        "p.x = q.x AND p.y < q.y",
        "p.x IS NOT DISTINCT FROM q.x",
        "p.x < q.x");
  }

  private static String expression(Dice dice) {
    return dice.pick(
            "%s",
            "%s",
            "%s",
            "-%s",
            "%s + 1",
            "3 - %s",
            "%s * -2",
            "%s * 0",
            "%s / 2",
            "12 / (%s * 2 - 3)",
            "x + y",
            "x - y",
            "FLOOR(%s)",
            "CAST(%s AS BIGINT)",
            "CAST(%s AS DECIMAL(12, 0))",
            "COALESCE(%s, 1)",
            "COUNT(*) OVER (PARTITION BY %s)",
            "RANK() OVER (ORDER BY %s DESC)")
        .formatted(dice.pick("x", "y"));
  }

  private static RelCollation order(Dice dice) {
    return RelCollations.of(
        IntStream.rangeClosed(0, dice.below(2))
            .mapToObj(
                field ->
                    new RelFieldCollation(
                        field,
                        dice.percent(85) ? Direction.ASCENDING : Direction.DESCENDING,
                        dice.percent(85) ? NullDirection.LAST : NullDirection.FIRST))
            .toList());
  }

  private static List<Object[]> rows(Dice dice, RelCollation order) {
    List<Object[]> rows = new ArrayList<>();
    for (int i = 3 + dice.below(6); i > 0; i--) {
      rows.add(new Object[] {dice.value(20), dice.value(20)});
    }
    rows.sort(
        order.getFieldCollations().stream()
            .map(RandomOrdersTest::comparator)
            .reduce(Comparator::thenComparing)
            .orElseThrow());
    return rows;
  }

  private static Comparator<Object[]> comparator(RelFieldCollation key) {
    Comparator<Integer> values =
        key.direction.isDescending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return Comparator.comparing(
        row -> (Integer) row[key.getFieldIndex()],
        key.nullDirection == NullDirection.FIRST
            ? Comparator.nullsFirst(values)
            : Comparator.nullsLast(values));
  }

  private static Map<String, Table> tables(
      List<List<Object[]>> rows, List<RelCollation> orders, boolean project) {
    Map<String, Table> tables = new HashMap<>();
    for (int i = 0; i < TABLES.size(); i++) {
      List<RelCollation> declared = orders.isEmpty() ? List.of() : List.of(orders.get(i));
      HeapTable table =
          HeapTable.of("X INTEGER NULL, Y INTEGER NULL", rows.get(i))
              .withStatistic(Statistics.of(rows.get(i).size(), List.of(), declared));
      tables.put(TABLES.get(i), project ? new ProjectingTable(table) : table);
    }
    return tables;
  }

  private static List<String> run(String switches, Map<String, Table> tables, String sql)
      throws SQLException {
    try (Connection connection = Jdbc.sieve(switches, tables)) {
      return Jdbc.rowsInOrder(connection, sql);
    }
  }
}
