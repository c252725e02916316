package dev.sieve.runtime.window;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.RunningTotals;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of an aggregate function that can be put together from those of a frame's parts. */
public abstract class FrameSummary extends FrameState {
  /** Adds the rows of another state of the same function, which come after this one's. */
  abstract void addAll(FrameSummary other);

  /** COUNT of the rows in which none of these columns is NULL. */
  public static Supplier<FrameSummary> count(List<Integer> columns) {
    int[] tested = Ints.toArray(columns);
    return () -> new RowCount(tested);
  }

  /** MIN or MAX, which orders values as a grouping does. */
  public static Supplier<FrameSummary> extreme(int column, ValueOrder order, boolean greatest) {
    return () -> new BestValue(column, order, greatest);
  }

  /**
   * SUM, AVG or a variance, of one or two columns.
   *
   * @param boxed the class of the result
   * @param zeroIfEmpty whether no values give zero, and not NULL
   */
  public static Supplier<FrameSummary> arithmetic(
      List<Integer> columns,
      Formula formula,
      NumberType type,
      ValueType boxed,
      boolean zeroIfEmpty) {
    Calculation calculation =
        new Calculation(
            columns.get(0),
            columns.size() > 1 ? columns.get(1) : -1,
            formula,
            type,
            boxed,
            zeroIfEmpty);
    return () -> new Sums(calculation);
  }

  private static final class RowCount extends FrameSummary {
    private final int[] tested;
    private long count;

    RowCount(int[] tested) {
      this.tested = tested;
    }

    @Override
    public void reset() {
      count = 0;
    }

    @Override
    public void add(Column[] columns, int row) {
      for (int column : tested) {
        if (columns[column].get(row) == null) {
          return;
        }
      }
      count++;
    }

    @Override
    void addAll(FrameSummary other) {
      count += ((RowCount) other).count;
    }

    @Override
    public Object result() {
      return count;
    }
  }

  private static final class BestValue extends FrameSummary {
    private final int column;
    private final ValueOrder order;
    private final boolean greatest;
    private @Nullable Object value;
    private @Nullable Object key;

    BestValue(int column, ValueOrder order, boolean greatest) {
      this.column = column;
      this.order = order;
      this.greatest = greatest;
    }

    @Override
    public void reset() {
      value = null;
      key = null;
    }

    @Override
    public void add(Column[] columns, int row) {
      Object next = columns[column].get(row);
      offer(next, next == null ? null : order.key(next));
    }

    @Override
    void addAll(FrameSummary other) {
      offer(((BestValue) other).value, ((BestValue) other).key);
    }

    private void offer(@Nullable Object next, @Nullable Object nextKey) {
      if (nextKey != null
          && (key == null
              || (greatest ? ValueOrder.compare(nextKey, key) : ValueOrder.compare(key, nextKey))
                  > 0)) {
        value = next;
        key = nextKey;
      }
    }

    @Override
    public @Nullable Object result() {
      return value;
    }
  }

  private record Calculation(
      int first,
      int second,
      Formula formula,
      NumberType type,
      ValueType boxed,
      boolean zeroIfEmpty) {}

  private static final class Sums extends FrameSummary {
    private final Calculation calculation;
    private RunningTotals totals;

    Sums(Calculation calculation) {
      this.calculation = calculation;
      this.totals = new RunningTotals(calculation.formula);
    }

    @Override
    public void reset() {
      totals = new RunningTotals(calculation.formula);
    }

    @Override
    public void add(Column[] columns, int row) {
      Object first = columns[calculation.first].get(row);
      if (first != null && calculation.second < 0) {
        totals.add(first);
      } else if (first != null) {
        Object second = columns[calculation.second].get(row);
        if (second != null) {
          totals.add(first, second);
        }
      }
    }

    @Override
    void addAll(FrameSummary other) {
      totals.addAll(((Sums) other).totals);
    }

    @Override
    public @Nullable Object result() {
      if (!totals.hasResult() && !calculation.zeroIfEmpty) {
        return null;
      }
      return calculation.boxed.boxNumber(totals.result(calculation.type));
    }
  }
}
