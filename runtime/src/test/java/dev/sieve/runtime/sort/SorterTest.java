package dev.sieve.runtime.sort;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.text.Collator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Sorts seeded rows, beside the JDK's stable sort under comparators that are written here. */
class SorterTest {
  private static final Collator COLLATOR = Collator.getInstance(Locale.FRENCH);
  private static final String[] PIECES = {
    "", "a", "b", "\0", "é", "\uFFFD", "\uD83D\uDE00", "\uD83D", "abcdefg", "x".repeat(111)
  };
  private static final double[] ODD = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  private record Type(
      ValueOrder order, ValueType form, Function<Random, Object> maker, Comparator<Object> oracle) {
    <T> Type(
        ValueOrder.Kind kind,
        ValueType form,
        Class<T> boxed,
        Function<Random, Object> maker,
        Comparator<T> oracle) {
      this(new ValueOrder(kind, null), form, maker, Comparator.comparing(boxed::cast, oracle));
    }
  }

  private static final List<Type> TYPES =
      List.of(
          longs(Random::nextLong),
          longs(random -> (long) random.nextInt(5)),
          longs(random -> random.nextLong() >> random.nextInt(64)),
          longs(
              random ->
                  (random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE + 1) - random.nextInt(2)),
          new Type(
              ValueOrder.Kind.FLOAT,
              ValueType.DOUBLE,
              Double.class,
              random ->
                  random.nextBoolean() ? ODD[random.nextInt(ODD.length)] : random.nextGaussian(),
              Comparator.comparingDouble(value -> value + 0.0)),
          decimals(random -> BigDecimal.valueOf(random.nextInt(2000) - 1000, 2)),
          decimals(random -> BigDecimal.valueOf(random.nextInt(2000) - 1000, 4)),
          decimals(random -> BigDecimal.valueOf(random.nextLong() / 100, 0)),
          decimals(random -> BigDecimal.valueOf(random.nextInt(40) - 20, random.nextInt(50) - 25)),
          new Type(
              ValueOrder.Kind.TEXT,
              ValueType.TEXT,
              String.class,
              SorterTest::text,
              String::compareTo),
          new Type(
              ValueOrder.Kind.TEXT,
              ValueType.TEXT,
              String.class,
              random -> "y".repeat(100 * random.nextInt(4)) + random.nextInt(30),
              String::compareTo),
          new Type(
              ValueOrder.Kind.BINARY,
              ValueType.BINARY,
              ByteString.class,
              random ->
                  new ByteString(
                      Arrays.copyOf(new byte[] {(byte) random.nextInt()}, random.nextInt(17))),
              ByteString::compareTo),
          new Type(
              new ValueOrder(ValueOrder.Kind.TEXT, COLLATOR),
              ValueType.TEXT,
              random -> List.of("cote", "côte", "Côté", "zèbre", "Zoo").get(random.nextInt(5)),
              COLLATOR));

  @Test
  void sortsEveryTypeAndDirectionStably() {
    int spilled = 0;
    for (int seed = 0; seed < Integer.getInteger("rounds", 250); seed++) {
      Random random = new Random(seed);
      spilled += check(random, random.nextInt(1 << random.nextInt(13)), 1, "seed " + seed) ? 1 : 0;
    }
    assertTrue(spilled > 10, "too few sorts spilled: " + spilled);
  }

  @Test
  void sortsOnSeveralThreads() {
    for (int seed = 0; seed < 4; seed++) {
      check(new Random(seed), 2 * RadixSort.LARGE, 3, "seed " + seed);
    }
  }

  /** Returns whether the sort spilled. */
  private static boolean check(Random random, int size, int threads, String label) {
    List<Type> types = new ArrayList<>();
    List<SortKey> keys = new ArrayList<>();
    Comparator<@Nullable Object[]> oracle = Comparator.comparing(row -> row.length);
    for (int k = 0, count = 1 + random.nextInt(3); k < count; k++) {
      Type type = TYPES.get(random.nextInt(TYPES.size() - (threads == 1 ? 0 : 1)));
      SortKey key = new SortKey(k, type.order, 2, random.nextBoolean(), random.nextBoolean());
      Comparator<Object> values = key.descending() ? type.oracle.reversed() : type.oracle;
      oracle =
          oracle.thenComparing(
              row -> row[key.column()],
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
      types.add(type);
      keys.add(key);
    }
    List<@Nullable Object[]> rows = rows(types, size, random);
    if (random.nextInt(4) == 0) {
      rows.sort(random.nextBoolean() ? oracle : oracle.reversed());
    }
    long wanted =
        random.nextBoolean()
            ? Long.MAX_VALUE
            : 1 + random.nextInt(size / (1 + random.nextInt(50)) + 1);
    long skipped = random.nextBoolean() ? 0 : random.nextLong(Math.min(wanted, size + 1));
    Settings settings =
        new Settings(
            threads == 1 ? 1 + random.nextInt(500) : 4096,
            threads,
            threads > 1 || random.nextBoolean() ? Settings.FOLLOW_HEAP : 1 << 16,
            PrefilterSettings.DEFAULT,
            SpillSettings.DEFAULT);
    SpilledColumns columns =
        new SpilledColumns(IntStream.rangeClosed(0, types.size()).boxed().toList(), List.of());
    List<@Nullable Object> found = new ArrayList<>();
    boolean spilled;
    try (Execution execution = new Execution(settings, StopSignal.interruptOnly(), false)) {
      try (Sorter sorter = new Sorter(keys, columns, wanted, execution, NodeStats.OFF)) {
        boolean typed = random.nextBoolean();
        for (int from = 0; from < size; from += settings.batchSize()) {
          sorter.add(
              batch(rows.subList(from, Math.min(size, from + settings.batchSize())), types, typed));
        }
        spilled = !sorter.isInMemory();
        BatchStream sorted = sorter.finish(skipped);
        for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
          for (int i = 0; i < batch.size(); i++) {
            found.add(batch.column(types.size()).get(batch.rows()[i]));
          }
        }
      }
      assertEquals(0, execution.memory().used(), label);
    }
    assertEquals(
        rows.stream()
            .sorted(oracle)
            .limit(wanted)
            .skip(skipped)
            .map(row -> row[types.size()])
            .toList(),
        found,
        label);
    return spilled;
  }

  private static List<@Nullable Object[]> rows(List<Type> types, int size, Random random) {
    int nullPercent = List.of(0, 10, 90).get(random.nextInt(3));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int id = 0; id < size; id++) {
      @Nullable Object[] row = new Object[types.size() + 1];
      for (int k = 0; k < types.size(); k++) {
        row[k] = random.nextInt(100) < nullPercent ? null : types.get(k).maker.apply(random);
      }
      row[types.size()] = id;
      rows.add(row);
    }
    return rows;
  }

  private static Batch batch(List<@Nullable Object[]> rows, List<Type> types, boolean typed) {
    Column[] columns = new Column[types.size() + 1];
    for (int c = 0; c < columns.length; c++) {
      int field = c;
      columns[c] = new ValueColumn(rows.stream().map(row -> row[field]).toArray());
      if (typed && c < types.size()) {
        ColumnStore store = ColumnStore.of(types.get(c).form);
        store.append(columns[c], Batch.ALL, rows.size());
        columns[c] = store;
      }
    }
    return new Batch(columns, rows.size());
  }

  private static Type longs(Function<Random, Object> maker) {
    return new Type(ValueOrder.Kind.INTEGER, ValueType.LONG, Long.class, maker, Long::compare);
  }

  private static Type decimals(Function<Random, Object> maker) {
    return new Type(
        ValueOrder.Kind.DECIMAL, ValueType.DECIMAL, BigDecimal.class, maker, BigDecimal::compareTo);
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int piece = random.nextInt(5); piece > 0; piece--) {
      text.append(PIECES[random.nextInt(PIECES.length)]);
    }
    return text.toString();
  }
}
