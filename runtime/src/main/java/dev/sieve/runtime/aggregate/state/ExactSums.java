package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ScaledColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sums integers and decimals, as unscaled longs while those hold them. */
final class ExactSums extends SumAccumulator {
  /** The greatest number whose square is a long. */
  private static final long MAX_ROOT = 3_037_000_499L;

  private final int scale;
  private final boolean integers;
  private final LongVector longs = new LongVector();
  private final DecimalVector decimals = new DecimalVector();

  ExactSums(Measure.Operand operand, boolean quadratic, GroupStates states, int rowsWord) {
    super(operand.column(), quadratic, 1, states, rowsWord);
    this.scale = operand.type().scale();
    this.integers = operand.type().kind().isInteger();
  }

  @Override
  void add(Batch rows, int[] ids) {
    int count = rows.size();
    long[] unscaled = integers ? readIntegers(rows, ids) : readDecimals(rows, ids);
    states.sum(values.word(), values.wide(), scale, ids, unscaled, count);
    if (squares != null) {
      for (int i = 0; i < count; i++) {
        long value = unscaled[i];
        if (value > MAX_ROOT || value < -MAX_ROOT) {
          states.addWide(squares.wide(), ids[i], BigDecimal.valueOf(value, scale).pow(2));
          value = 0;
        }
        unscaled[i] = value * value;
      }
      states.sum(squares.word(), squares.wide(), 2 * scale, ids, unscaled, count);
    }
  }

  private long[] readIntegers(Batch rows, int[] ids) {
    longs.read(rows, column);
    neutralizeNulls(longs, longs.values(), 0, ids);
    return longs.values();
  }

  /** Values that are no longs at the column's scale are added here, and leave a zero. */
  private long[] readDecimals(Batch rows, int[] ids) {
    decimals.read(rows, column);
    long[] unscaled = decimals.unscaled();
    neutralizeNulls(decimals, unscaled, 0, ids);
    if (decimals.isWide() || decimals.scale() != scale) {
      for (int i = 0; i < rows.size(); i++) {
        BigDecimal value = decimals.get(i);
        unscaled[i] = 0;
        if (value != null) {
          states.addWide(values.wide(), ids[i], value);
          if (squares != null) {
            states.addWide(squares.wide(), ids[i], value.multiply(value));
          }
        }
      }
    }
    return unscaled;
  }

  @Override
  void mergeWords(Sum sum, Batch others, int[] ids) {
    states.sum(sum.word(), sum.wide(), scaleOf(sum), ids, read(others, sum.word()), others.size());
  }

  @Override
  IntFunction<Total> wordTotals(Sum sum, Batch groups) {
    long[] words = copy(groups, sum.word());
    int wordScale = scaleOf(sum);
    return row -> {
      Total total = new Total();
      if (wordScale == 0) {
        total.add(words[row]);
      } else {
        total.add(BigDecimal.valueOf(words[row], wordScale));
      }
      return total;
    };
  }

  @Override
  @Nullable Column linear(
      Measure.Arithmetic measure, Batch groups, long[] counts, byte @Nullable [] nulls) {
    NumberType type = measure.type();
    boolean average = measure.formula() == Formula.AVG;
    boolean cuts =
        type.kind().isInteger()
            || (type.kind() == NumberType.Kind.DECIMAL && type.rounding() == RoundingMode.DOWN);
    if (type.kind().isApproximate() || type.scale() != scale || (average && !cuts)) {
      return null;
    }
    long[] results = copy(groups, values.word());
    long max = type.maxUnscaled();
    for (int i = 0; i < results.length; i++) {
      if (average && counts[i] > 1) {
        results[i] /= counts[i];
      }
      if (results[i] > max || results[i] < -max) {
        return null;
      }
    }
    return type.kind().isInteger()
        ? new LongColumn(measure.boxed(), results, nulls)
        : new ScaledColumn(results, scale, nulls);
  }

  private int scaleOf(Sum sum) {
    return sum.equals(values) ? scale : 2 * scale;
  }
}
