package dev.sieve.arrow;

import static dev.sieve.arrow.TestDatabase.SIEVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.sieve.data.ArrowTables;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.schema.Table;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A list has the value of its comparisons, in whichever form a batch holds the key. */
class ArrowListTest {
  private static final List<String> SHORT = List.of("", "a", "b", "ab", "abcdefg", "abcdefh");
  private static final List<String> LONG =
      List.of(
          "",
          "a",
          "abcdefg",
          "abcdefgh",
          "abcdefgi",
          "one ending alike",
          "two ending alike",
          "a long one that differs 1 in its middle",
          "a long one that differs 2 in its middle");

  @ParameterizedTest
  @ValueSource(strings = {"s", "t", "d", "k, s", "s, t", "d, k, t", "k, k"})
  void rowsVectorsAndDictionariesAgreeWithComparisons(String key) throws SQLException {
    Random random = new Random(key.hashCode());
    List<String> fields = Splitter.on(", ").splitToList(key);
    HeapTable heap = table(random);
    Map<String, Table> tables =
        Map.of(
            "heap", heap,
            "plain", ArrowTables.DEFAULT.withBatchRows(700).inMemory(heap),
            "encoded", ArrowTables.DEFAULT.withDictionaries().inMemory(heap));
    List<List<String>> items =
        Stream.generate(() -> fields.stream().map(field -> literal(field, random)).toList())
            .limit(4L * fields.size())
            .toList();
    String comparisons =
        items.stream()
            .map(
                item ->
                    Streams.zip(fields.stream(), item.stream(), (f, v) -> f + " = " + v)
                        .collect(Collectors.joining(" and ")))
            .collect(Collectors.joining(" or "));
    String list =
        items.stream()
            .map(item -> "(" + String.join(", ", item) + ")")
            .collect(Collectors.joining(", "));
    try (TestDatabase stock = TestDatabase.of(TestDatabase.STOCK, tables);
        TestDatabase sieve = TestDatabase.of(SIEVE, tables)) {
      List<String> expected = stock.rows("select " + comparisons + " from heap");
      assertNotEquals(-1, expected.indexOf("true"));
      for (String table : tables.keySet()) {
        String repeated = String.join(", ", Collections.nCopies(5, list));
        assertEquals(
            expected,
            sieve.rows("select (%s) in (%s) from %s".formatted(key, repeated, table)),
            table);
      }
    }
  }

  private static String literal(String field, Random random) {
    Object value = value(field, random);
    return value instanceof String ? "'" + value + "'" : value.toString();
  }

  private static Object value(String field, Random random) {
    return switch (field) {
      case "k" -> Integer.valueOf(random.nextInt(3) - 1);
      case "d" -> BigDecimal.valueOf(random.nextInt(8) * 25L, 2);
      case "s" -> SHORT.get(random.nextInt(SHORT.size()));
      default -> LONG.get(random.nextInt(LONG.size()));
    };
  }

  private static HeapTable table(Random random) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      // The column of short items also has long values.
      rows.add(
          Stream.of("k", "d", i % 4 == 0 ? "t" : "s", "t")
              .<@Nullable Object>map(field -> random.nextInt(10) == 0 ? null : value(field, random))
              .toArray());
    }
    return HeapTable.of(
        types ->
            types
                .builder()
                .add("k", SqlTypeName.INTEGER)
                .nullable(true)
                .add("d", SqlTypeName.DECIMAL, 9, 2)
                .nullable(true)
                .add("s", SqlTypeName.VARCHAR)
                .nullable(true)
                .add("t", SqlTypeName.VARCHAR)
                .nullable(true)
                .build(),
        rows);
  }
}
