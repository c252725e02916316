package dev.sieve.runtime.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stores of several pages, read in bulk and through gaps, against plain lists. */
class ColumnStoreTest {
  private static final int ROWS = 2 * Pages.ROWS + 77;

  @ParameterizedTest
  @EnumSource(names = {"LONG", "DECIMAL", "TEXT", "OBJECT"})
  void bulkReadsAgreeWithWhatWasAdded(ValueType type) {
    Random random = new Random(7);
    for (int firstNull : List.of(0, Pages.ROWS + 5, ROWS)) {
      Object[] values =
          IntStream.range(0, ROWS)
              .mapToObj(i -> i >= firstNull && i % 5 == 0 ? null : value(type, i))
              .toArray();
      ColumnStore store = ColumnStore.of(type);
      while (store.size() < ROWS) {
        int[] rows =
            IntStream.range(store.size(), Math.min(ROWS, store.size() + 1 + random.nextInt(900)))
                .toArray();
        store.append(new ValueColumn(values), rows, rows.length);
      }
      int[] index = random.ints(1000, -ROWS / 4, ROWS).map(row -> Math.max(-1, row)).toArray();
      assertEquals(
          Arrays.stream(index).mapToObj(row -> row < 0 ? null : values[row]).toList(),
          bulk(type, new Gather(index, index.length, true).apply(store), index.length));
    }
  }

  @Test
  void aDictionaryStaysEncodedAcrossDictionariesAndPlainBatches() {
    Column first = encoded(new Object[] {"a", "b", null, "unused"}, 1, 0, null, 2, 1);
    ColumnStore store = ColumnStore.like(first);
    store.append(first, Batch.ALL, 5);
    Column.Encoding before = store.encoding();
    store.append(encoded(new Object[] {"c", "a"}, 1, 0), Batch.ALL, 2);
    store.append(new ValueColumn(new Object[] {"d", null}), Batch.ALL, 2);
    assertEquals(
        Arrays.asList("b", "a", null, null, "b", "a", "c", "d", null),
        bulk(ValueType.TEXT, store, 9));
    assertEquals(3, before.size());
    assertNotSame(before.entries(), store.encoding().entries());
  }

  @Test
  void valuesOfUnknownClassesAreMeasured() {
    record Blob(Object bytes) {}
    ColumnStore store = ColumnStore.of(ValueType.OBJECT);
    store.append(
        new ValueColumn(new Object[] {1, new Blob(new byte[50_000]), List.of(new long[10_000])}),
        Batch.ALL,
        3);
    assertEquals(130_000.0, (double) store.bytes(3), 1000);
  }

  private static Column encoded(Object[] entries, Integer... indices) {
    Column.Encoding encoding =
        new Column.Encoding(new ValueColumn(entries), entries.length, new ValueColumn(indices));
    return new Column() {
      @Override
      public Object get(int row) {
        return indices[row] == null ? null : entries[indices[row]];
      }

      @Override
      public Encoding encoding() {
        return encoding;
      }
    };
  }

  private static Object value(ValueType type, int i) {
    return type == ValueType.DECIMAL
        ? BigDecimal.valueOf(i, 2)
        : type == ValueType.TEXT ? "v".repeat(i % 30) + i : (Object) (i * 3L);
  }

  private static List<Object> bulk(ValueType type, Column column, int count) {
    LongVector longs = new LongVector();
    DecimalVector decimals = new DecimalVector();
    BytesVector bytes = new BytesVector();
    Vector vector = type == ValueType.DECIMAL ? decimals : type == ValueType.TEXT ? bytes : longs;
    vector.read(column, Batch.ALL, count);
    IntFunction<Object> value =
        i ->
            type == ValueType.DECIMAL
                ? decimals.get(i)
                : type == ValueType.TEXT
                    ? type.box(bytes.data(), bytes.starts()[i], bytes.ends()[i])
                    : (Object) longs.values()[i];
    return IntStream.range(0, count)
        .mapToObj(i -> vector.nulls()[i] != 0 ? null : value.apply(i))
        .toList();
  }
}
