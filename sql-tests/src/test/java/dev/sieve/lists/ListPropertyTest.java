package dev.sieve.lists;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import dev.sieve.runtime.set.Strategy;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A list's answer is the three-valued OR of stock Calcite's {@code =} over its items, whatever its
 * length, its order, its strategy or the source of its rows.
 */
class ListPropertyTest {
  private static final long SEED = Long.getLong("lists.seed", 1);
  private static final int ROUNDS = Integer.getInteger("lists.rounds", 1);
  private static final int[] LENGTHS = {2, 5, 19, 20, 150};
  private static final List<Strategy> STRATEGIES = List.of(Strategy.values());

  static List<KeyCase> keys() {
    return KeyCase.all();
  }

  @ParameterizedTest
  @MethodSource("keys")
  void everyTypeAgreesWithEquals(KeyCase key) throws SQLException {
    Random random = new Random(SEED + key.name().hashCode());
    HeapTable heap = key.table();
    Map<String, List<@Nullable Boolean>> equals = equalsPerRow(heap, key.items());
    ArrowTables arrow = ArrowTables.DEFAULT.withBatchRows(3);
    List<Table> sources =
        List.of(heap, arrow.inMemory(heap), arrow.withDictionaries().inMemory(heap));
    for (int trial = 0; trial < LENGTHS.length * ROUNDS; trial++) {
      List<String> distinct = new ArrayList<>(equals.keySet());
      Collections.shuffle(distinct, random);
      int length = LENGTHS[trial % LENGTHS.length];
      List<String> chosen =
          distinct.subList(0, 1 + random.nextInt(Math.min(length, distinct.size())));
      String list = Db.items(length, i -> chosen.get(i % chosen.size()));
      Strategy strategy = STRATEGIES.get(random.nextInt(STRATEGIES.size()));
      String settings = "sieve.threads=" + (1 + random.nextInt(2)) + ";sieve.strategy=" + strategy;
      try (Db db =
          Db.sieve(settings)
              .with("T", sources.get((trial + key.name().length()) % sources.size()))) {
        check(db, "x", list, or(chosen.stream().map(equals::get).toList()));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(value = Strategy.class, mode = EnumSource.Mode.EXCLUDE, names = "BYTES")
  void everyStrategyGivesTheSameAnswer(Strategy strategy) throws SQLException {
    List<@Nullable Integer> values = new ArrayList<>(IntStream.range(-40, 40).boxed().toList());
    values.add(null);
    List<Integer> items = new ArrayList<>(IntStream.range(-12, 13).boxed().toList());
    Collections.shuffle(items, new Random(SEED));
    String list = Joiner.on(", ").join(items);
    HeapTable table = Db.column(types -> types.createSqlType(SqlTypeName.INTEGER), values);
    try (Db db = Db.sieve("sieve.batchSize=7;sieve.strategy=" + strategy).with("T", table)) {
      Db.assertContains(
          db.plan("select id from t where x in (" + list + ")"), "strategy=[" + strategy + "]");
      check(
          db,
          "x",
          list,
          Lists.transform(values, value -> value == null ? null : items.contains(value)));
    }
  }

  /** Every pattern of NULLs in the key meets every pattern in the items. */
  @Test
  void rowValuesAgreeWithTheirFields() throws SQLException {
    List<List<String>> keys =
        Lists.cartesianProduct(Collections.nCopies(3, List.of("1", "2", "3", "null")));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (List<String> key : keys) {
      String text = key.get(1).equals("null") ? null : key.get(1);
      rows.add(
          new @Nullable Object[] {
            rows.size(), Ints.tryParse(key.get(0)), text, Longs.tryParse(key.get(2))
          });
    }
    HeapTable heap =
        HeapTable.of(
            types ->
                types
                    .builder()
                    .add("ID", SqlTypeName.INTEGER)
                    .add("A", SqlTypeName.INTEGER)
                    .nullable(true)
                    .add("B", SqlTypeName.VARCHAR)
                    .nullable(true)
                    .add("C", SqlTypeName.BIGINT)
                    .nullable(true)
                    .build(),
            rows);
    List<Table> sources =
        List.of(heap, ArrowTables.DEFAULT.withBatchRows(9).withDictionaries().inMemory(heap));
    List<String> fields = List.of("1", "2", "1", "2", "4", "1.5", "null");
    Random random = new Random(SEED);
    for (int trial = 0; trial < 2 * LENGTHS.length * ROUNDS; trial++) {
      List<List<String>> items = new ArrayList<>();
      for (int i = random.nextInt(6); i >= 0; i--) {
        items.add(random.ints(3, 0, fields.size()).mapToObj(fields::get).toList());
      }
      String list =
          Db.items(
              Math.max(items.size(), LENGTHS[trial / 2 % LENGTHS.length]),
              i -> row(items.get(i % items.size())));
      try (Db db = Db.sieve("sieve.threads=2").with("T", sources.get(trial % 2))) {
        check(
            db,
            "(a, b, c)",
            list,
            or(Lists.transform(items, item -> Lists.transform(keys, key -> equal(key, item)))));
      }
    }
  }

  /** There are more patterns of NULLs than get an index, so some keys scan the items. */
  @Test
  void wideRowsWithEveryPatternOfNulls() throws SQLException {
    List<List<String>> keys = Lists.cartesianProduct(Collections.nCopies(6, List.of("1", "null")));
    List<List<String>> items =
        List.of(List.of("1", "1", "2", "null", "1", "2"), List.of("2", "1", "1", "1", "1", "1"));
    HeapTable table =
        Db.column(SqlTypeName.INTEGER, IntStream.range(0, keys.size()).boxed().toArray());
    String key = Db.items(6, field -> "nullif(1 - mod(x / " + (32 >> field) + ", 2), 0)");
    try (Db db = Db.sieve().with("T", table)) {
      check(
          db,
          "(" + key + ")",
          Db.items(2, i -> "(" + String.join(", ", items.get(i)) + ")"),
          or(Lists.transform(items, item -> Lists.transform(keys, fields -> equal(fields, item)))));
    }
  }

  private static String row(List<String> item) {
    String text = item.get(1).equals("null") ? "null" : "'" + item.get(1) + "'";
    return "(" + item.get(0) + ", " + text + ", " + item.get(2) + ")";
  }

  private static @Nullable Boolean equal(List<String> key, List<String> item) {
    Boolean equal = true;
    for (int i = 0; i < key.size(); i++) {
      if (key.get(i).equals("null") || item.get(i).equals("null")) {
        equal = null;
      } else if (!key.get(i).equals(item.get(i))) {
        return false;
      }
    }
    return equal;
  }

  /** The list as a value, as a filter and as a negated filter. */
  private static void check(Db db, String key, String list, List<@Nullable Boolean> expected)
      throws SQLException {
    String sql =
        ("select id, @ in (#) from t union all select id + 100, true from t where @ in (#)"
                + " union all select id + 200, false from t where @ not in (#)")
            .replace("@", key)
            .replace("#", list);
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < expected.size(); id++) {
      Boolean truth = expected.get(id);
      rows.add(id + "|" + truth);
      if (truth != null) {
        rows.add(id + (truth ? 100 : 200) + "|" + truth);
      }
    }
    Collections.sort(rows);
    assertEquals(String.join(" ", rows), db.rows(sql), key + " in (" + list + ")");
  }

  private static List<@Nullable Boolean> or(List<? extends List<@Nullable Boolean>> perItem) {
    List<@Nullable Boolean> result = new ArrayList<>();
    for (int row = 0; row < perItem.get(0).size(); row++) {
      Set<@Nullable Boolean> seen = new HashSet<>();
      for (List<@Nullable Boolean> item : perItem) {
        seen.add(item.get(row));
      }
      result.add(
          (seen.contains(null) && !seen.contains(true))
              ? null
              : Boolean.valueOf(seen.contains(true)));
    }
    return result;
  }

  /** What stock Calcite gives for {@code x = item} on each row, for these items and for NULL. */
  private static Map<String, List<@Nullable Boolean>> equalsPerRow(
      HeapTable table, List<String> items) throws SQLException {
    Map<String, List<@Nullable Boolean>> results = new LinkedHashMap<>();
    String sql = "select " + Db.items(items.size(), i -> "x = (" + items.get(i) + ")") + " from t";
    try (Db stock = Db.stock().with("T", table);
        Statement statement = stock.connection().createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        for (int i = 0; i < items.size(); i++) {
          results
              .computeIfAbsent(items.get(i), item -> new ArrayList<>())
              .add((Boolean) result.getObject(i + 1));
        }
      }
    }
    results.put("null", Collections.nCopies(table.rows().size(), null));
    return results;
  }
}
