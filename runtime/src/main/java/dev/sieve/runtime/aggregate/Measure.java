package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate function, in a grouping or a window.
 *
 * @param arguments the columns that the function reads
 * @param distinct how the arguments are compared if each of their values counts once, or else none
 * @param order that in which a sequential function sees its rows, or none for that of the input
 */
public record Measure(
    AggregateFunction function,
    List<Integer> arguments,
    List<GroupKey> distinct,
    List<SortKey> order) {
  public boolean isSequential() {
    return function instanceof AggregateFunction.Sequential;
  }

  /** The columns of its arguments and of its order. */
  public IntStream columns() {
    return IntStream.concat(
        arguments.stream().mapToInt(Integer::intValue), order.stream().mapToInt(SortKey::column));
  }

  /** What stands for a row's distinct arguments in a {@code HashMap}. Null if one is NULL. */
  public @Nullable Object distinctKey(Column[] columns, int row) {
    Object[] keys = new Object[distinct.size()];
    for (int k = 0; k < keys.length; k++) {
      Object value = columns[distinct.get(k).column()].get(row);
      if (value == null) {
        return null;
      }
      keys[k] = distinct.get(k).type().key(value);
    }
    return keys.length == 1 ? keys[0] : List.of(keys);
  }
}
