package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Reduces its input to one row, with the values that Calcite's own aggregate gives.
 *
 * @param columns the input columns that the calls read
 * @param kept a cell that holds the row for later runs on the same binding, as when a nested loop
 *     reads it for each outer row; null if the input may change in between
 */
public record AggregateOperator(
    Operator input, List<Input> columns, List<Call> calls, Context.@Nullable Slot<Object[]> kept)
    implements Operator {
  /** How a column is read. */
  public enum Reading {
    NULLS,
    INTEGERS,
    DOUBLES
  }

  /** An input column. Its least and greatest values are tracked only if {@code extremes}. */
  public record Input(int column, Reading reading, boolean extremes) {}

  /** An aggregate function. */
  public enum Kind {
    COUNT_ROWS,
    COUNT,
    SUM,
    /** The sum, but zero if there are no values. */
    SUM_OR_ZERO,
    MIN,
    MAX
  }

  /**
   * One output value.
   *
   * @param input an index into {@code columns}, unless the call counts rows
   * @param type the class of the result, or null for {@code Double}
   */
  public record Call(Kind kind, int input, @Nullable ValueType type) {}

  @Override
  public Flow open(Context context) {
    @Nullable Object[] cell = kept == null ? new Object[1] : context.get(kept);
    Batch result = cell[0] instanceof Batch known ? known : compute(context);
    cell[0] = result;
    return Flow.of(context, new ArrayDeque<>(List.of(result))::poll, () -> {});
  }

  private Batch compute(Context context) {
    List<Totals> streams = new CopyOnWriteArrayList<>();
    Flow flow = input.open(context.unlimited());
    // A floating-point sum depends on the order of its terms.
    boolean ordered = columns.stream().anyMatch(column -> column.reading() == Reading.DOUBLES);
    try (Flow summing = ordered ? flow.serial() : flow) {
      Totals shared = new Totals(columns);
      streams.add(shared);
      summing.then(Stage.of(() -> ordered ? shared : added(streams))).next();
    }
    Column[] results = new Column[calls.size()];
    Totals all = streams.stream().reduce(Totals::merge).orElseThrow();
    Arrays.setAll(results, c -> new ValueColumn(new @Nullable Object[] {all.result(calls.get(c))}));
    return new Batch(results, 1);
  }

  private Totals added(List<Totals> streams) {
    Totals totals = new Totals(columns);
    streams.add(totals);
    return totals;
  }
}
