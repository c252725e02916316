package dev.sieve.runtime.expr;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SharedTest {
  private final List<Integer> evaluated = new ArrayList<>();

  /** Ten times the row's number. */
  private final class Recorded implements Expression {
    @Override
    public ValueType type() {
      return ValueType.INT;
    }

    @Override
    public Supplier<Evaluator> open(Context context) {
      return () ->
          batch -> {
            int[] rows = Arrays.copyOf(batch.rows(), batch.size());
            Arrays.stream(rows).forEach(evaluated::add);
            return Values.of(
                new ValueColumn(Arrays.stream(rows).mapToObj(row -> 10 * row).toArray()));
          };
    }
  }

  @Test
  @SuppressWarnings("NullAway") // Nothing here reads the context.
  void anOccurrenceEvaluatesOnlyIfItHasNewRows() {
    Shared shared = new Shared(new Recorded());
    Column[] columns = Shared.startOn(new Batch(new Column[0], 8)).columns();
    for (int[] rows : new int[][] {{1, 3, 4, 6}, {3, 6}, {1}, {4, 5}}) {
      Values values = shared.open(null).get().evaluate(new Batch(columns, rows, rows.length));
      assertArrayEquals(
          Arrays.stream(rows).mapToObj(row -> 10 * row).toArray(), values.objects(rows.length));
    }
    assertEquals(List.of(1, 3, 4, 6, 4, 5), evaluated);
  }
}
