package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ARRAY_AGG or COLLECT: the values as a list.
 *
 * @param nullIfEmpty whether no values give NULL, and not an empty list
 */
public record ArrayAgg(int column, boolean nullIfEmpty) implements AggregateFunction.Sequential {
  /** A list has room for up to half as many items again as it holds. */
  private static final int BYTES_PER_ITEM = ObjectSizes.REFERENCE * 3 / 2;

  @Override
  public boolean keepsRows() {
    return true;
  }

  @Override
  public Reducer open(Context context) {
    return new Reducer() {
      private @Nullable Object[] values = new Object[0];

      @Override
      public void read(Batch rows) {
        values = new Object[rows.size()];
        rows.column(column).readObjects(rows.rows(), values.length, values, 0);
      }

      @Override
      public boolean sharesValues() {
        return true;
      }

      @Override
      public State newState() {
        List<@Nullable Object> items = new ArrayList<>(2);
        return new State() {
          @Override
          public long add(int position) {
            Object value = values[position];
            if (value == null) {
              return 0;
            }
            items.add(value);
            return BYTES_PER_ITEM + ObjectSizes.of(value);
          }

          @Override
          public @Nullable Object result() {
            Reducer.checkRoom((long) ObjectSizes.REFERENCE * items.size(), context);
            return items.isEmpty() && nullIfEmpty ? null : new ArrayList<>(items);
          }
        };
      }
    };
  }
}
