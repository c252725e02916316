package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.Moments;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sums REAL and DOUBLE values in pairs of doubles. With twice the digits of the result, the order
 * of the terms, and so the threads and the spilling, no longer shows in it.
 */
final class FloatSums extends SumAccumulator {
  private final LongVector doubles = new LongVector(Column::readDoubles);
  private long[] products = new long[0];
  private long[] errors = new long[0];

  FloatSums(int column, boolean quadratic, GroupStates states, int rowsWord) {
    super(column, quadratic, 2, states, rowsWord);
  }

  @Override
  void add(Batch rows, int[] ids) {
    int count = rows.size();
    doubles.read(rows, column);
    long[] bits = doubles.values();
    neutralizeNulls(doubles, bits, 0, ids);
    if (squares != null) {
      addSquares(squares, bits, ids, count);
    }
    for (int i = 0; i < count; i++) {
      double value = Double.longBitsToDouble(bits[i]);
      if (Total.isHuge(value)) {
        states.addWide(values.wide(), ids[i], new BigDecimal(value));
        bits[i] = 0;
      }
    }
    states.sumDoubles(values.word(), ids, bits, count);
  }

  private void addSquares(Sum sum, long[] bits, int[] ids, int count) {
    if (products.length < count) {
      products = new long[count];
      errors = new long[count];
    }
    for (int i = 0; i < count; i++) {
      double value = Double.longBitsToDouble(bits[i]);
      if (Total.isExtreme(value)) {
        states.addWide(sum.wide(), ids[i], new BigDecimal(value).pow(2));
        value = 0;
      }
      double product = value * value;
      products[i] = Double.doubleToRawLongBits(product);
      errors[i] = Double.doubleToRawLongBits(Math.fma(value, value, -product));
    }
    states.sumDoubles(sum.word(), ids, products, count);
    states.addToLow(sum.word(), ids, errors, count);
  }

  @Override
  void mergeWords(Sum sum, Batch others, int[] ids) {
    states.sumDoubles(sum.word(), ids, read(others, sum.word()), others.size());
    states.addToLow(sum.word(), ids, read(others, sum.word() + 1), others.size());
  }

  @Override
  IntFunction<Total> wordTotals(Sum sum, Batch groups) {
    long[] highs = copy(groups, sum.word());
    long[] lows = copy(groups, sum.word() + 1);
    return row -> {
      Total total = new Total();
      total.addPair(Double.longBitsToDouble(highs[row]), Double.longBitsToDouble(lows[row]));
      return total;
    };
  }

  @Override
  @Nullable Column linear(
      Measure.Arithmetic measure, Batch groups, long[] counts, byte @Nullable [] nulls) {
    if (measure.type().kind() != NumberType.Kind.DOUBLE) {
      return null;
    }
    boolean average = measure.formula() == Formula.AVG;
    long[] results = copy(groups, values.word());
    long[] lows = read(groups, values.word() + 1);
    for (int i = 0; i < results.length; i++) {
      double high = Double.longBitsToDouble(results[i]);
      if (Double.isFinite(high)) {
        long divisor = average ? Math.max(counts[i], 1) : 1;
        results[i] =
            Double.doubleToRawLongBits(
                Moments.quotient(high, Double.longBitsToDouble(lows[i]), divisor));
      }
    }
    return new DoubleColumn(ValueType.DOUBLE, results, nulls);
  }
}
