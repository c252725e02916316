package dev.sieve.runtime.scan.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.StopSignal;
import dev.sieve.runtime.vector.Batch;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are lists, whether they are copied by the batch or read row by row. */
class RowInputTest {
  private static final Operator INPUT =
      new RowInput(
          context -> (Enumerable<?>) context.generated().get(0),
          RowLayout.arrays(1, List.of(0)),
          RowInput.Pace.UNKNOWN);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 16, 17, 80, 5000})
  void everyRowComesOnceAndInOrder(int size) {
    for (int batchSize : List.of(1, 7, 1024)) {
      assertEquals(numbers(size), read(rows(size), batchSize, () -> {}));
      assertEquals(numbers(size), read(List.copyOf(rows(size)), batchSize, () -> {}));
    }
  }

  @Test
  void rowsThatTheConsumerAppendsAreNotRead() {
    List<Object[]> rows = rows(100);
    assertEquals(numbers(100), read(rows, 1024, () -> rows.add(new Object[] {-1})));
  }

  @Test
  void aListThatShrinksEndsEarly() {
    List<Object[]> rows = rows(100);
    assertEquals(numbers(20), read(rows, 10, () -> rows.subList(20, rows.size()).clear()));
  }

  @Test
  void aListThatOverwritesOneRowIsNotCopiedBlindly() {
    class Overwriting extends AbstractList<Object[]> implements RandomAccess {
      private final Object[] row = new Object[1];

      @Override
      public Object[] get(int index) {
        row[0] = index;
        return row;
      }

      @Override
      public int size() {
        return 100;
      }
    }
    assertEquals(numbers(100), read(new Overwriting(), 1024, () -> {}));
  }

  private static List<Integer> numbers(int size) {
    return IntStream.range(0, size).boxed().toList();
  }

  private static List<Object[]> rows(int size) {
    return new ArrayList<>(IntStream.range(0, size).mapToObj(i -> new Object[] {i}).toList());
  }

  private static List<Object> read(List<Object[]> rows, int batchSize, Runnable afterBatch) {
    Settings settings = new Settings(batchSize, 1, Settings.FOLLOW_HEAP, PrefilterSettings.DEFAULT);
    Execution execution = new Execution(settings, StopSignal.interruptOnly(), false);
    List<Object> values = new ArrayList<>();
    try (Flow flow =
        INPUT.open(
            new Context(execution, List.of(Linq4j.asEnumerable(rows)), name -> null, false))) {
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        assertTrue(batch.size() <= batchSize);
        for (int i = 0; i < batch.size(); i++) {
          values.add(batch.column(0).get(batch.rows()[i]));
        }
        afterBatch.run();
      }
    }
    return values;
  }
}
