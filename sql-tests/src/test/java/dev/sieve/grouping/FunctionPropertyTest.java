package dev.sieve.grouping;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.embedding.Jdbc;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AggregateFunctionImpl;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each kind of aggregate function against a plain loop over its group, however the grouping runs.
 */
class FunctionPropertyTest {
  private static final int ROWS = 3000;
  private static final ImmutableList<String> WORDS =
      ImmutableList.of(
          "", "a", "ab", "common prefix 1", "common prefix 2", "é", "\uE000", "\uD83D\uDE00", "z");

  private record Row(
      int id,
      int g,
      int h,
      @Nullable Integer n,
      @Nullable String s,
      @Nullable BigDecimal d,
      double x) {}

  private record Call(String sql, Function<List<Row>, @Nullable Object> model) {}

  private static final ImmutableList<Row> DATA = data();
  private static final HeapTable TABLE =
      HeapTable.of(
          "ID INTEGER, G INTEGER, H INTEGER, N INTEGER NULL, S VARCHAR NULL, D DECIMAL(9,2) NULL, X DOUBLE",
          DATA.stream()
              .<@Nullable Object[]>map(
                  r -> new @Nullable Object[] {r.id, r.g, r.h, r.n, r.s, r.d, r.x})
              .toList());

  private static final ImmutableList<Call> MERGEABLE =
      ImmutableList.of(
          new Call("MAX(s)", rows -> all(rows, Row::s).max(Comparator.naturalOrder()).orElse(null)),
          new Call("MIN(d)", rows -> all(rows, Row::d).min(Comparator.naturalOrder()).orElse(null)),
          new Call("ARG_MAX(id, n)", rows -> best(rows, Row::id, Row::n, 1)),
          new Call("ARG_MIN(d, s)", rows -> best(rows, Row::d, Row::s, -1)),
          new Call(
              "ARG_MAX(s, d) FILTER (WHERE h = 1)", rows -> best(odd(rows), Row::s, Row::d, 1)),
          new Call("BIT_AND(n)", rows -> all(rows, Row::n).reduce((a, b) -> a & b).orElse(null)),
          new Call(
              "BIT_XOR(DISTINCT n)",
              rows -> all(rows, Row::n).distinct().reduce((a, b) -> a ^ b).orElse(null)),
          new Call("MODE(s)", rows -> mode(all(rows, Row::s))),
          new Call("MODE(n) FILTER (WHERE h = 1)", rows -> mode(all(odd(rows), Row::n))),
          new Call("APPROX_COUNT_DISTINCT(s)", rows -> all(rows, Row::s).distinct().count()),
          new Call(
              "COVAR_POP(n, x)",
              rows ->
                  scatter(rows, Row::n, Row::x) / Math.pow((double) all(rows, Row::n).count(), 2)),
          new Call(
              "REGR_SLOPE(x, n)",
              rows -> scatter(rows, Row::x, Row::n) / scatter(rows, Row::n, Row::n)),
          new Call(
              "CORR(id, x)",
              rows ->
                  scatter(rows, Row::id, Row::x)
                      / Math.sqrt(
                          scatter(rows, Row::id, Row::id) * scatter(rows, Row::x, Row::x))));

  private static final ImmutableList<Call> SEQUENTIAL =
      ImmutableList.of(
          new Call("LISTAGG(s, '-')", rows -> join(all(rows, Row::s))),
          new Call("LISTAGG(DISTINCT s, '-')", rows -> join(all(rows, Row::s).distinct())),
          new Call(
              "LISTAGG(DISTINCT s, '-') WITHIN GROUP (ORDER BY s DESC)",
              rows -> join(all(rows, Row::s).distinct().sorted(Comparator.reverseOrder()))),
          new Call(
              "LISTAGG(DISTINCT s, '-') WITHIN GROUP (ORDER BY x) FILTER (WHERE h = 1)",
              rows -> join(all(byX(odd(rows)), Row::s).distinct())),
          new Call(
              "CAST(COLLECT(id) WITHIN GROUP (ORDER BY x) AS INTEGER ARRAY)",
              rows -> all(byX(rows), Row::id).toList()),
          new Call("MEDIAN(n)", rows -> continuous(all(rows, Row::n), 0.5)),
          new Call(
              "PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY x DESC)",
              rows -> continuous(all(rows, Row::x), 0.75)),
          new Call(
              "PERCENTILE_DISC(0.3) WITHIN GROUP (ORDER BY d DESC)",
              rows -> {
                List<BigDecimal> sorted =
                    all(rows, Row::d).sorted(Comparator.reverseOrder()).toList();
                return sorted.isEmpty() ? null : sorted.get((3 * sorted.size() + 9) / 10 - 1);
              }),
          new Call("DIGEST(id)", rows -> all(rows, Row::id).toList().hashCode()),
          new Call("DIGEST(DISTINCT h)", rows -> all(rows, Row::h).distinct().toList().hashCode()));

  /** A host's function whose result depends on the order of the rows. */
  public static final class Digest {
    private Digest() {}

    public static int init() {
      return 1;
    }

    public static int add(int state, int value) {
      return 31 * state + value;
    }

    public static int result(int state) {
      return state;
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CALCITES_OPERATORS")
  void everyGroupHasTheResultOfItsRows(Setup setup) throws SQLException {
    try (Connection connection = setup.open(TABLE)) {
      connection
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("DIGEST", requireNonNull(AggregateFunctionImpl.create(Digest.class)));
      check(connection, MERGEABLE);
      check(
          connection,
          ImmutableList.<Call>builder().addAll(SEQUENTIAL).addAll(MERGEABLE.subList(2, 8)).build());
    }
  }

  /** There are enough groups for the threads to merge theirs in parallel. */
  @ParameterizedTest
  @ValueSource(strings = {"sieve.threads=4", "sieve.threads=3;sieve.memoryLimit=600k"})
  void groupsComeInTheOrderOfTheirFirstRows(String properties) throws SQLException {
    List<Integer> keys = new Random(7).ints(70_000, 0, 25_000).boxed().toList();
    Map<Integer, Integer> firstRows = new LinkedHashMap<>();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int key : keys) {
      firstRows.putIfAbsent(key, rows.size());
      rows.add(new Object[] {rows.size(), key, "key number " + key});
    }
    Table table =
        ArrowTables.DEFAULT
            .withBatchRows(2000)
            .inMemory(HeapTable.of("ID INTEGER, K INTEGER, S VARCHAR", rows));
    Multiset<Integer> counts = HashMultiset.create(keys);
    try (Connection connection = Setup.connect(properties, table)) {
      assertEquals(
          firstRows.entrySet().stream()
              .map(
                  first ->
                      "key number "
                          + first.getKey()
                          + "|"
                          + first.getValue()
                          + "|"
                          + counts.count(first.getKey()))
              .toList(),
          Jdbc.rowsInOrder(connection, "SELECT s, ARG_MAX(id, k), COUNT(*) FROM t GROUP BY s"));
      // The key is clustered, so only the groups at the edges of morsels, and NULL, are repeated.
      assertEquals(
          List.of("23002|3|997"),
          Jdbc.rows(
              connection,
              "SELECT COUNT(*), MIN(n), MAX(n) FROM (SELECT COUNT(*) AS n FROM t"
                  + " GROUP BY CASE WHEN id < 69003 THEN id / 3 END)"));
      List<String> inOrder = firstRows.keySet().stream().map(String::valueOf).toList();
      for (String sql :
          List.of(
              "SELECT k FROM t UNION SELECT k FROM t WHERE id > 9",
              "SELECT k FROM t EXCEPT SELECT -1 - k FROM t",
              "SELECT k FROM t GROUP BY k HAVING COUNT(DISTINCT id) > 0")) {
        assertEquals(inOrder, Jdbc.rowsInOrder(connection, sql), sql);
      }
    }
  }

  private static void check(Connection connection, List<Call> calls) throws SQLException {
    String sql =
        "SELECT g, h, %s FROM t GROUP BY CUBE (g, h)"
            .formatted(calls.stream().map(Call::sql).collect(Collectors.joining(", ")));
    Multimap<List<@Nullable Object>, Row> groups = ArrayListMultimap.create();
    for (Row row : DATA) {
      for (int set = 0; set < 4; set++) {
        groups.put(Arrays.asList(set < 2 ? row.g : null, set % 2 == 0 ? row.h : null), row);
      }
    }
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<@Nullable Object> key = Arrays.asList(result.getObject(1), result.getObject(2));
        List<Row> rows = List.copyOf(groups.removeAll(key));
        assertFalse(rows.isEmpty(), "a second group " + key);
        for (int c = 0; c < calls.size(); c++) {
          assertResult(
              calls.get(c).model.apply(rows),
              result.getObject(3 + c),
              calls.get(c).sql + " of " + key);
        }
      }
    }
    assertEquals(Set.of(), groups.keySet());
  }

  /** The model gives NaN for a statistic that is not defined. */
  private static void assertResult(@Nullable Object expected, @Nullable Object actual, String what)
      throws SQLException {
    if (expected instanceof Double number && !number.isNaN()) {
      assertEquals(number, (Double) requireNonNull(actual, what), 1e-9, what);
    } else {
      Object plain = actual instanceof Array array ? Ints.asList((int[]) array.getArray()) : actual;
      assertEquals(expected instanceof Double ? null : expected, plain, what);
    }
  }

  private static ImmutableList<Row> data() {
    Random random = new Random(11);
    return IntStream.range(0, ROWS)
        .mapToObj(
            id ->
                new Row(
                    id,
                    (int) (300 * Math.pow(random.nextDouble(), 3)),
                    random.nextInt(2),
                    random.nextInt(5) == 0 ? null : random.nextInt(16) - 4,
                    random.nextInt(5) == 0 ? null : WORDS.get(random.nextInt(WORDS.size())),
                    random.nextInt(5) == 0 ? null : BigDecimal.valueOf(random.nextInt(90) - 9, 2),
                    random.nextInt(40) / 4.0))
        .collect(ImmutableList.toImmutableList());
  }

  private static <T> Stream<T> all(List<Row> rows, Function<Row, @Nullable T> field) {
    return rows.stream().flatMap(row -> Stream.ofNullable(field.apply(row)));
  }

  private static List<Row> odd(List<Row> rows) {
    return rows.stream().filter(row -> row.h == 1).toList();
  }

  private static List<Row> byX(List<Row> rows) {
    return rows.stream().sorted(Comparator.comparingDouble(Row::x)).toList();
  }

  private static <K extends Comparable<K>> @Nullable Object best(
      List<Row> rows,
      Function<Row, @Nullable Object> value,
      Function<Row, @Nullable K> key,
      int sign) {
    K best = null;
    Object result = null;
    for (Row row : rows) {
      K own = key.apply(row);
      if (own != null
          && value.apply(row) != null
          && (best == null || own.compareTo(best) * sign > 0)) {
        best = own;
        result = value.apply(row);
      }
    }
    return result;
  }

  private static @Nullable Object mode(Stream<?> values) {
    Multiset<Object> counts = HashMultiset.create();
    Object best = null;
    int most = 0;
    for (Object value : values.toList()) {
      int count = counts.add(value, 1) + 1;
      best = count > most ? value : best;
      most = Math.max(most, count);
    }
    return best;
  }

  private static double scatter(
      List<Row> rows, Function<Row, @Nullable Number> a, Function<Row, @Nullable Number> b) {
    double[] sums = new double[4];
    for (Row row : rows) {
      Number x = a.apply(row);
      Number y = b.apply(row);
      if (x != null && y != null) {
        sums[0]++;
        sums[1] += x.doubleValue();
        sums[2] += y.doubleValue();
        sums[3] += x.doubleValue() * y.doubleValue();
      }
    }
    return sums[0] * sums[3] - sums[1] * sums[2];
  }

  private static @Nullable Object join(Stream<String> strings) {
    return strings.reduce((a, b) -> a + "-" + b).orElse(null);
  }

  private static @Nullable Object continuous(Stream<? extends Number> values, double fraction) {
    double[] sorted = values.mapToDouble(Number::doubleValue).sorted().toArray();
    if (sorted.length == 0) {
      return null;
    }
    double place = fraction * (sorted.length - 1);
    double low = sorted[(int) place];
    return low + (sorted[(int) Math.ceil(place)] - low) * (place - (int) place);
  }
}
