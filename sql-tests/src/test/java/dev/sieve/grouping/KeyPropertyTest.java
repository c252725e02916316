package dev.sieve.grouping;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Groupings, set operations and top-N on keys of every type, against plain maps and Calcite's sort.
 */
class KeyPropertyTest {
  private static final int ROWS = 600;

  /** Each column's values, among which some that differ are one key. */
  private static final ImmutableMap<String, List<?>> COLUMNS =
      ImmutableMap.<String, List<?>>builder()
          .put("BOOLEAN", List.of(true, false))
          .put("TINYINT", List.of(Byte.MIN_VALUE, (byte) -1, (byte) 0, Byte.MAX_VALUE))
          .put("INTEGER", IntStream.range(-20, 200).boxed().toList())
          .put(
              "BIGINT",
              List.of(Long.MIN_VALUE, -1L, 0L, 1L << 32, 1L << 53, (1L << 53) + 1, Long.MAX_VALUE))
          .put(
              "DECIMAL(19,2)",
              Stream.of(
                      "-99999999999999999.99",
                      "-0.01",
                      "0.00",
                      "1.50",
                      "1.51",
                      "99999999999999999.99")
                  .map(BigDecimal::new)
                  .toList())
          .put("REAL", List.of(-0.0f, 0.0f, 0.1f, Float.NaN, Float.NEGATIVE_INFINITY))
          .put(
              "DOUBLE",
              List.of(
                  -0.0,
                  0.0,
                  -1.5,
                  Double.MIN_VALUE,
                  Double.NaN,
                  Double.longBitsToDouble(-1),
                  Double.POSITIVE_INFINITY))
          .put(
              "VARCHAR",
              Stream.concat(
                      Stream.of(
                          "",
                          "a",
                          "A",
                          "ab",
                          "null",
                          "\u00e9",
                          "\uffee",
                          "\ud83d\ude00",
                          "a\u0000"),
                      IntStream.range(0, 60)
                          .mapToObj(i -> "a common start " + "x".repeat(i % 8) + i))
                  .toList())
          .put(
              "VARBINARY",
              Stream.of("", "00", "0000", "7f", "80", "ff00ff00ff00ff00ff")
                  .map(hex -> ByteString.of(hex, 16))
                  .toList())
          .put("DATE", List.of(-1, 0, 19_000, 19_001))
          .put("TIME", List.of(0, 1000, 86_399_000))
          .put("TIMESTAMP", List.of(-1000L, 0L, 1_700_000_000_000L))
          .put("UUID", List.of(new UUID(0, 0), new UUID(-1, 1), new UUID(1, -1)))
          .buildOrThrow();

  private static final HeapTable TABLE = table();
  private static final List<Integer> KEYS =
      IntStream.rangeClosed(1, COLUMNS.size()).boxed().toList();

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CALCITES_OPERATORS")
  void rowsWithEqualKeysAreOneGroup(Setup setup) throws SQLException {
    try (Connection connection = setup.open(TABLE)) {
      for (List<Integer> keys : keyLists()) {
        assertEquals(
            expected(
                keys,
                ids -> ids.size() + "|" + ids.get(0) + "|" + ids.stream().mapToInt(id -> id).sum()),
            Jdbc.rows(
                connection, "SELECT COUNT(*), MIN(id), SUM(id) FROM t GROUP BY " + names(keys)),
            names(keys));
      }
      assertEquals(
          expected(List.of(7, 8), ids -> String.valueOf(ids.size())),
          Jdbc.rows(
              connection, "SELECT COUNT(*) FROM (SELECT ROW(c7, c8) AS r FROM t) GROUP BY r"));
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CALCITES_OPERATORS")
  void groupingSetsHaveTheirOwnDistinctValues(Setup setup) throws SQLException {
    Map<String, List<List<Integer>>> clauses =
        Map.of(
            "ROLLUP (c1, c2, c8)", List.of(List.of(1, 2, 8), List.of(1, 2), List.of(1), List.of()),
            "CUBE (c1, c2), c8",
                List.of(List.of(1, 2, 8), List.of(1, 8), List.of(2, 8), List.of(8)),
            "GROUPING SETS ((c1), (c2, c8), (c8), (c1), (), ())",
                List.of(List.of(1), List.of(2, 8), List.of(8), List.of(1), List.of(), List.of()));
    try (Connection connection = setup.open(TABLE)) {
      for (Map.Entry<String, List<List<Integer>>> clause : clauses.entrySet()) {
        List<String> expected = new ArrayList<>();
        for (List<Integer> set : clause.getValue()) {
          int grouping =
              (set.contains(1) ? 0 : 4) + (set.contains(2) ? 0 : 2) + (set.contains(8) ? 0 : 1);
          expected.addAll(expected(set, ids -> grouping + "|" + distinctMeasures(ids)));
        }
        assertEquals(
            expected.stream().sorted().toList(),
            Jdbc.rows(
                connection,
                "SELECT GROUPING(c1, c2, c8), SUM(id), COUNT(DISTINCT c7), COUNT(DISTINCT c4, c10), SUM(DISTINCT c3) FILTER (WHERE id < 300), COUNT(c5) FILTER (WHERE id < 300) FROM t GROUP BY "
                    + clause.getKey()),
            clause.getKey());
      }
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CALCITES_OPERATORS")
  void setOperationsCountEachRow(Setup setup) throws SQLException {
    Map<String, IntBinaryOperator> operations =
        Map.of(
            "UNION", (a, b) -> 1,
            "UNION ALL", Integer::sum,
            "INTERSECT", (a, b) -> Math.min(1, Math.min(a, b)),
            "INTERSECT ALL", Math::min,
            "EXCEPT", (a, b) -> b == 0 ? 1 : 0,
            "EXCEPT ALL", (a, b) -> Math.max(0, a - b));
    try (Connection connection = setup.open(TABLE)) {
      List<List<String>> texts =
          Jdbc.rowsInOrder(connection, "SELECT id, " + names(KEYS) + " FROM t ORDER BY id").stream()
              .map(Splitter.on('|')::splitToList)
              .toList();
      for (List<Integer> keys : List.of(List.of(3), List.of(7, 8), List.of(1, 5, 9, 12))) {
        for (Map.Entry<String, IntBinaryOperator> operation : operations.entrySet()) {
          List<String> expected = new ArrayList<>();
          for (List<Integer> ids : groups(keys)) {
            int left = (int) ids.stream().filter(id -> id < 400).count();
            String text =
                keys.stream().map(texts.get(ids.get(0))::get).collect(Collectors.joining("|"));
            expected.addAll(
                Collections.nCopies(
                    operation.getValue().applyAsInt(left, ids.size() - left), text));
          }
          String sql =
              "SELECT %1$s FROM t WHERE id < 400 %2$s SELECT %1$s FROM t WHERE id >= 400"
                  .formatted(names(keys), operation.getKey());
          assertEquals(withOneZero(expected), withOneZero(Jdbc.rows(connection, sql)), sql);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CALCITES_OPERATORS")
  void theTopRowsAreTheFirstOfTheWholeOrder(Setup setup) throws SQLException {
    Random random = new Random(16);
    try (Connection connection = setup.open(TABLE)) {
      for (int key : KEYS) {
        String order =
            Stream.of(key, 1 + random.nextInt(KEYS.size()))
                .map(
                    column ->
                        "c"
                            + column
                            + (random.nextBoolean() ? " DESC" : "")
                            + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", "));
        String sql = "SELECT id, c" + key + " FROM t ORDER BY " + order;
        int offset = random.nextInt(3) * 45;
        int fetch = List.of(1, 7, 130, 2 * ROWS).get(random.nextInt(4));
        assertEquals(
            Jdbc.rowsInOrder(connection, sql).subList(offset, Math.min(ROWS, offset + fetch)),
            Jdbc.rowsInOrder(connection, sql + " LIMIT " + fetch + " OFFSET " + offset),
            sql);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ROWS", "SPILLED_ARROW_ON_TWO_THREADS"})
  void minAndMaxAreTheEndsOfTheOrder(Setup setup) throws SQLException {
    try (Connection connection = setup.open(TABLE)) {
      for (int key : KEYS) {
        List<String> sorted =
            Jdbc.rowsInOrder(
                connection,
                "SELECT c%1$d FROM t WHERE c%1$d IS NOT NULL ORDER BY 1".formatted(key));
        assertEquals(
            List.of(sorted.get(0) + "|" + Iterables.getLast(sorted)),
            Jdbc.rows(
                connection,
                "SELECT MIN(a), MAX(b) FROM (SELECT MIN(c%1$d) AS a, MAX(c%1$d) AS b, COUNT(DISTINCT id) AS n FROM t GROUP BY c3) WHERE n > 0"
                    .formatted(key)));
      }
    }
  }

  /** Many rows join each row of the build, whose columns are the keys. Some rows join none. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CALCITES_OPERATORS")
  void keysMayComeFromAJoinsBuild(Setup setup) throws SQLException {
    List<Optional<Object>> unmatched = Collections.nCopies(3, Optional.empty());
    Map<List<Object>, Long> counts =
        IntStream.range(0, ROWS)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    id ->
                        List.of(
                            key(id, List.of(1)),
                            TABLE.rows().get(id)[3] instanceof Integer other
                                    && other >= 0
                                    && other < 150
                                ? key(other, List.of(8, 7, 2))
                                : unmatched),
                    Collectors.counting()));
    try (Connection connection = setup.open(TABLE)) {
      assertEquals(
          counts.values().stream().map(String::valueOf).sorted().toList(),
          Jdbc.rows(
              connection,
              "SELECT COUNT(*) FROM t LEFT JOIN (SELECT * FROM t WHERE id < 150) b ON t.c3 = b.id GROUP BY b.c8, t.c1, b.c7, b.c2"));
    }
  }

  private static String distinctMeasures(List<Integer> ids) {
    List<Integer> early = ids.stream().filter(id -> id < 300).toList();
    return Joiner.on('|')
        .useForNull("null")
        .join(
            ids.stream().mapToInt(id -> id).sum(),
            present(ids, List.of(7)).distinct().count(),
            present(ids, List.of(4, 10)).distinct().count(),
            present(early, List.of(3))
                .distinct()
                .map(key -> (Integer) key.get(0).orElseThrow())
                .reduce(Integer::sum)
                .orElse(null),
            present(early, List.of(5)).count());
  }

  private static Stream<List<Optional<Object>>> present(List<Integer> ids, List<Integer> columns) {
    return ids.stream()
        .map(id -> key(id, columns))
        .filter(key -> key.stream().allMatch(Optional::isPresent));
  }

  private static List<String> expected(List<Integer> keys, Function<List<Integer>, String> row) {
    return groups(keys).stream().map(row).sorted().toList();
  }

  private static Collection<List<Integer>> groups(List<Integer> keys) {
    return IntStream.range(0, ROWS)
        .boxed()
        .collect(Collectors.groupingBy(id -> key(id, keys)))
        .values();
  }

  /** Boxed NaNs are equal already. Adding zero leaves one zero. */
  private static List<Optional<Object>> key(int id, List<Integer> columns) {
    return columns.stream()
        .map(column -> Optional.ofNullable(TABLE.rows().get(id)[column]))
        .map(
            value ->
                value.map(
                    v ->
                        v instanceof Double || v instanceof Float
                            ? (Object) (((Number) v).doubleValue() + 0.0)
                            : v))
        .toList();
  }

  private static List<String> withOneZero(List<String> rows) {
    return rows.stream().map(row -> row.replace("-0.0|", "0.0|")).sorted().toList();
  }

  private static List<List<Integer>> keyLists() {
    List<List<Integer>> lists = new ArrayList<>(Lists.partition(KEYS, 1));
    lists.addAll(Lists.partition(KEYS, 3));
    lists.add(KEYS);
    return lists;
  }

  private static String names(List<Integer> columns) {
    return columns.stream().map(column -> "c" + column).collect(Collectors.joining(", "));
  }

  private static HeapTable table() {
    Random random = new Random(13);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      List<@Nullable Object> row = new ArrayList<>(List.of(id));
      for (List<?> values : COLUMNS.values()) {
        row.add(random.nextInt(8) == 0 ? null : values.get(random.nextInt(values.size())));
      }
      rows.add(row.toArray());
    }
    StringBuilder columns = new StringBuilder("ID INTEGER");
    int number = 0;
    for (String type : COLUMNS.keySet()) {
      columns.append(", C").append(++number).append(' ').append(type).append(" NULL");
    }
    return HeapTable.of(columns.toString(), rows);
  }
}
