package dev.sieve.runtime.hash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.join.Fixtures;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ValueColumn;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random keys beside a map, through every change of layout. */
class GroupIdsTest {
  private static final List<KeyType> TYPES =
      List.of(
          KeyType.Basic.INTEGER,
          KeyType.Basic.INTEGER,
          KeyType.Basic.BYTES,
          KeyType.Basic.BYTES,
          KeyType.Basic.OBJECT,
          KeyType.Basic.DECIMAL,
          KeyType.Basic.FLOAT,
          new KeyType.Nested(List.of(KeyType.Basic.DECIMAL)));
  private static final long[] SPANS = {2, 40, 3000, 1L << 30, Long.MAX_VALUE};

  @Test
  void idsAreThoseOfAMapAndTheKeysComeBack() {
    for (int seed = 0; seed < 300; seed++) {
      assertFalse(check(seed, Settings.FOLLOW_HEAP));
    }
  }

  @Test
  void aFullTableAddsNothingAndStillFindsItsKeys() {
    long refusals =
        IntStream.range(0, 200).filter(seed -> check(seed, 20_000 + 2000L * seed)).count();
    assertTrue(refusals > 20, refusals + " tables were refused");
  }

  @Test
  void equalKeysShareAPartitionAndTheNextLevelSplitsIt() {
    for (KeyType type : TYPES) {
      Random random = new Random(1);
      Map<List<?>, Integer> expected = new HashMap<>();
      Set<Integer> deeper = new HashSet<>();
      for (int round = 0; round < 6; round++) {
        Column[] columns = {column(type, 500, random, 300)};
        int[] parts = new int[300];
        new Partitioner(List.of(type), new int[] {0}, 4, 1).assign(new Batch(columns, 300), parts);
        for (int row = 0; row < parts.length; row++) {
          Integer earlier = expected.put(key(List.of(type), columns, row), parts[row]);
          assertTrue(earlier == null || earlier == parts[row], type.toString());
        }
        int[] first = IntStream.range(0, parts.length).filter(row -> parts[row] == 0).toArray();
        Batch part = new Batch(columns, first, first.length);
        int[] next = new int[part.size()];
        new Partitioner(List.of(type), new int[] {0}, 4, 2).assign(part, next);
        Arrays.stream(next).forEach(deeper::add);
      }
      assertEquals(4, deeper.size());
    }
  }

  /** Returns whether the table was refused memory. */
  private static boolean check(int seed, long limit) {
    Random random = new Random(seed);
    List<KeyType> types =
        random.ints(random.nextInt(4), 0, TYPES.size()).mapToObj(TYPES::get).toList();
    Settings settings =
        new Settings(1024, 1, limit, PrefilterSettings.DEFAULT, SpillSettings.DEFAULT);
    Context context = Fixtures.context(settings);
    Map<List<?>, Integer> expected = new HashMap<>();
    boolean refused = false;
    try (KeyTable table = KeyTable.forGroups(types, context)) {
      for (int round = 0; round < 8; round++) {
        int count = 1 + random.nextInt(700);
        int widest = 1 + random.nextInt(1 + round * SPANS.length / 8);
        Column[] columns =
            types.stream()
                .map(type -> column(type, SPANS[random.nextInt(widest)], random, count))
                .toArray(Column[]::new);
        int[] ids = new int[count];
        boolean added = random.nextInt(5) > 0;
        if (added) {
          added = table.tryAdd(columns, Batch.ALL, count, ids);
          refused |= !added;
        } else {
          table.find(columns, Batch.ALL, count, ids);
        }
        for (int i = 0; i < count; i++) {
          if (added) {
            expected.putIfAbsent(key(types, columns, i), expected.size());
          }
          assertEquals(
              expected.getOrDefault(key(types, columns, i), KeyTable.ABSENT),
              ids[i],
              "seed " + seed);
        }
        assertEquals(expected.size(), table.size(), "seed " + seed);
      }
      expected.forEach((key, id) -> assertEquals(key, key(types, table.keys(), id)));
    }
    assertEquals(0, context.execution().memory().used());
    return refused;
  }

  private static List<?> key(List<KeyType> types, Column[] columns, int row) {
    return IntStream.range(0, types.size())
        .mapToObj(k -> columns[k].get(row) == null ? null : types.get(k).key(columns[k].get(row)))
        .toList();
  }

  private static Column column(KeyType type, long span, Random random, int count) {
    boolean nullable = random.nextBoolean();
    boolean mixedScales = random.nextBoolean();
    Object[] values = new Object[count];
    Arrays.setAll(
        values,
        i ->
            nullable && random.nextInt(9) == 0
                ? null
                : value(
                    type, random.nextLong(span) - span / 2, mixedScales ? random.nextInt(3) : 1));
    Column plain = new ValueColumn(values);
    if (span == 500 || random.nextInt(4) > 0) {
      return plain;
    }
    Object[] indices = new Object[count];
    Arrays.setAll(
        indices, i -> nullable && i % 7 == 0 ? null : (Object) random.nextInt(1 + count / 3));
    return new Column() {
      @Override
      public Object get(int row) {
        return indices[row] == null ? null : values[(Integer) indices[row]];
      }

      @Override
      public Encoding encoding() {
        return new Encoding(plain, count, new ValueColumn(indices));
      }
    };
  }

  private static Object value(KeyType type, long n, int zeros) {
    if (type == KeyType.Basic.INTEGER) {
      return 2 * n;
    } else if (type == KeyType.Basic.FLOAT) {
      return n == 0 ? (zeros == 0 ? -0.0 : 0.0) : n % 17 == 1 ? Double.NaN : n / 4.0;
    } else if (type == KeyType.Basic.DECIMAL) {
      return BigDecimal.valueOf(n, 1).setScale(1 + zeros);
    } else if (type instanceof KeyType.Nested) {
      return new Object[] {value(KeyType.Basic.DECIMAL, n, zeros), null};
    }
    return n == 0 ? "" : Long.toString(n, 36).replace('1', '\0');
  }
}
