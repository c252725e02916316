package dev.sieve.runtime.aggregate.function;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.MovingState;
import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * PERCENTILE_DISC, which is one of the values, or PERCENTILE_CONT, which may lie between two. A
 * group keeps its values unboxed, and selects among them without a sort.
 *
 * @param values numbers, dates, times or intervals
 * @param fraction the column of a number from 0 to 1 that is the same in all rows, unless it is
 *     given as {@code constant}
 * @param result the form and the scale of a continuous percentile, or null for a discrete one
 */
public record Percentile(
    Argument values,
    int fraction,
    @Nullable Object constant,
    boolean descending,
    @Nullable Argument result)
    implements AggregateFunction.Sequential {
  /** The same percentile of the opposite order. */
  public Percentile reversed() {
    return new Percentile(values, fraction, constant, !descending, result);
  }

  @Override
  public boolean keepsRows() {
    return true;
  }

  @Override
  public Reducer open(Context context) {
    return new Selector(context);
  }

  @Override
  public MovingState newMovingState() {
    return new Halves();
  }

  /** The percentile lies this share of the way from the value of an ascending rank to the next. */
  private record Place(int rank, BigDecimal share) {
    boolean isBetween() {
      return share.signum() != 0;
    }
  }

  private Place place(BigDecimal part, int count) {
    if (result == null) {
      int rank =
          part.multiply(BigDecimal.valueOf(count)).setScale(0, RoundingMode.CEILING).intValue();
      return new Place(
          descending ? count - Math.max(rank, 1) : Math.max(rank, 1) - 1, BigDecimal.ZERO);
    }
    BigDecimal exact =
        (descending ? BigDecimal.ONE.subtract(part) : part)
            .multiply(BigDecimal.valueOf(count - 1L));
    int rank = exact.intValue();
    return new Place(rank, exact.subtract(BigDecimal.valueOf(rank)));
  }

  /** The result, from the two values around its place. */
  private Object between(Number low, Number high, BigDecimal share) {
    if (result == null) {
      return values.type() == ValueType.OBJECT ? low : values.type().boxNumber(low);
    } else if (values.type().isFloatingPoint()) {
      double a = low.doubleValue();
      double b = high.doubleValue();
      double t = share.doubleValue();
      return result
          .type()
          .boxNumber(
              t == 0 || a == b
                  ? a
                  : Double.isFinite(b - a) ? a + t * (b - a) : a * (1 - t) + b * t);
    }
    BigDecimal a = DecimalVector.toDecimal(low);
    BigDecimal exact = a.add(DecimalVector.toDecimal(high).subtract(a).multiply(share));
    return result
        .type()
        .boxNumber(
            result.type().isFloatingPoint()
                ? exact
                : exact.setScale(result.scale(), RoundingMode.HALF_UP));
  }

  private BigDecimal fractionIn(Column[] columns, int row) {
    Object value = constant != null ? constant : columns[fraction].get(row);
    if (value instanceof Number number && number.doubleValue() >= 0 && number.doubleValue() <= 1) {
      return DecimalVector.toDecimal(number);
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT, "A percentile needs a fraction from 0 to 1, not " + value);
  }

  /** Orders the values of one column, whatever their classes. */
  private int compare(Number a, Number b) {
    if (values.isWord()) {
      return values.type().isFloatingPoint()
          ? Double.compare(a.doubleValue(), b.doubleValue())
          : Long.compare(a.longValue(), b.longValue());
    }
    return DecimalVector.toDecimal(a).compareTo(DecimalVector.toDecimal(b));
  }

  private final class Selector implements Reducer {
    private final Context context;
    private final NumberReader reader = new NumberReader(values);
    private @Nullable BigDecimal part;
    private long[] read = new long[0];
    private byte[] nulls = new byte[0];

    /** The values of a batch that are not words. */
    private @Nullable Object @Nullable [] boxed;

    Selector(Context context) {
      this.context = context;
    }

    @Override
    public void read(Batch rows) {
      part = part == null ? fractionIn(rows.columns(), rows.rows()[0]) : part;
      reader.read(rows);
      read = reader.values();
      nulls = reader.vector().nulls();
      boxed = null;
      if (values.type() == ValueType.OBJECT || reader.isWide()) {
        boxed = new Object[rows.size()];
        rows.column(values.column()).readObjects(rows.rows(), rows.size(), boxed, 0);
      }
      for (int i = 0, n = values.type().isFloatingPoint() ? rows.size() : 0; i < n; i++) {
        read[i] = ValueOrder.sortable(read[i]);
      }
    }

    @Override
    public State newState() {
      return new Collected();
    }

    private Number number(long word) {
      if (values.type().isFloatingPoint()) {
        return Double.longBitsToDouble(ValueOrder.bitsOf(word));
      }
      return values.isWord() ? (Number) word : BigDecimal.valueOf(word, values.scale());
    }

    private final class Collected implements State {
      private static final long[] NONE = {};

      private long[] words = NONE;
      private int size;
      private @Nullable List<Number> others;

      @Override
      public long add(int position) {
        if (nulls[position] != 0) {
          return 0;
        } else if (boxed != null) {
          others = others == null ? new ArrayList<>() : others;
          others.add((Number) requireNonNull(boxed[position]));
          return 2L * ObjectSizes.REFERENCE + ObjectSizes.of(boxed[position]);
        }
        int before = words.length;
        if (size == before) {
          int capacity = Math.addExact(size, size / 2 + 4);
          Reducer.checkRoom((long) Long.BYTES * capacity, context);
          words = Arrays.copyOf(words, capacity);
        }
        words[size++] = read[position];
        return (long) Long.BYTES * (words.length - before);
      }

      @Override
      public @Nullable Object result() {
        if (others != null) {
          return fromObjects(others);
        } else if (size == 0) {
          return null;
        }
        Place place = place(requireNonNull(part), size);
        Quickselect.select(words, size, place.rank());
        long next = words[place.isBetween() ? size - 1 : place.rank()];
        for (int i = place.rank() + 1; place.isBetween() && i < size; i++) {
          next = Math.min(next, words[i]);
        }
        return between(number(words[place.rank()]), number(next), place.share());
      }

      private Object fromObjects(List<Number> all) {
        for (; size > 0; size--) {
          all.add(number(words[size - 1]));
        }
        all.sort(Percentile.this::compare);
        Place place = place(requireNonNull(part), all.size());
        return between(
            all.get(place.rank()),
            all.get(place.rank() + (place.isBetween() ? 1 : 0)),
            place.share());
      }
    }
  }

  /** The values of a frame in two sorted sets, which meet at the percentile. */
  private final class Halves implements MovingState {
    private static final int BYTES_PER_VALUE = 96;

    /** How often each value occurs. None of the lower is above one of the upper. */
    private final TreeMap<Number, Integer> lower = new TreeMap<>(Percentile.this::compare);

    private final TreeMap<Number, Integer> upper = new TreeMap<>(Percentile.this::compare);
    private int lowerCount;
    private int count;
    private @Nullable BigDecimal part;

    @Override
    public void add(Column[] columns, int row, long position) {
      part = part == null ? fractionIn(columns, row) : part;
      change(columns, row, 1);
    }

    @Override
    public void remove(Column[] columns, int row, long position) {
      change(columns, row, -1);
    }

    @Override
    public @Nullable Object result() {
      if (count == 0) {
        return null;
      }
      Place place = place(requireNonNull(part), count);
      for (; lowerCount > place.rank() + 1; lowerCount--) {
        move(lower.lastKey(), lower, upper);
      }
      for (; lowerCount < place.rank() + 1; lowerCount++) {
        move(upper.firstKey(), upper, lower);
      }
      Number low = lower.lastKey();
      return between(low, place.isBetween() ? upper.firstKey() : low, place.share());
    }

    @Override
    public long bytes() {
      return (long) BYTES_PER_VALUE * (lower.size() + upper.size());
    }

    private void change(Column[] columns, int row, int times) {
      Object boxed = requireNonNull(columns[values.column()].get(row));
      Number value = boxed instanceof Number number ? number : (Number) LongVector.toLong(boxed);
      boolean low = lowerCount > 0 && compare(value, lower.lastKey()) <= 0;
      change(low ? lower : upper, value, times);
      lowerCount += low ? times : 0;
      count += times;
    }

    private static void change(Map<Number, Integer> half, Number value, int times) {
      half.merge(
          value,
          times,
          (before, more) -> before + more == 0 ? null : Integer.valueOf(before + more));
    }

    private static void move(Number value, Map<Number, Integer> from, Map<Number, Integer> to) {
      change(from, value, -1);
      change(to, value, 1);
    }
  }
}
