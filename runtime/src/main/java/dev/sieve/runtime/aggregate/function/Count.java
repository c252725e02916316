package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.MovingState;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Function;

/** COUNT of the rows in which none of some columns is NULL. With no column, it counts all rows. */
public record Count(List<Integer> columns) implements AggregateFunction.Mergeable {
  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    if (columns.isEmpty()) {
      int word = accumulators.rowsWord();
      return groups -> groups.column(word);
    }
    NullTests tests =
        accumulators.get(
            columns, NullTests.class, () -> new NullTests(columns, new ValueCounter(accumulators)));
    return groups -> new LongColumn(ValueType.LONG, tests.counter.counts(groups), null);
  }

  @Override
  public MovingState newMovingState() {
    return new MovingState() {
      private long count;

      @Override
      public void add(Column[] values, int row, long position) {
        count++;
      }

      @Override
      public void remove(Column[] values, int row, long position) {
        count--;
      }

      @Override
      public Object result() {
        return count;
      }

      @Override
      public long bytes() {
        return 0;
      }
    };
  }

  private static final class NullTests implements Accumulator {
    private final List<Integer> columns;
    private final ValueCounter counter;
    private byte[] any = new byte[0];
    private byte[] one = new byte[0];

    NullTests(List<Integer> columns, ValueCounter counter) {
      this.columns = columns;
      this.counter = counter;
    }

    @Override
    public void add(Batch rows, int[] ids, long first) {
      int count = rows.size();
      if (any.length < count) {
        any = new byte[count];
        one = new byte[count];
      }
      rows.column(columns.get(0)).readNulls(rows.rows(), count, any);
      for (int column : columns.subList(1, columns.size())) {
        rows.column(column).readNulls(rows.rows(), count, one);
        for (int i = 0; i < count; i++) {
          any[i] |= one[i];
        }
      }
      counter.skip(any, ids, count);
    }

    @Override
    public void merge(GroupStates source, int[] from, int[] into, int count) {
      counter.merge(source, from, into, count);
    }
  }
}
