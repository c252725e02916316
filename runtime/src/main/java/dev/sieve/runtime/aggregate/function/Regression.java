package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.exact.Moments;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.OnDemandColumn;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The correlation of y and x, or a figure of the least-squares line through them, as a DOUBLE. Each
 * is NULL where x does not vary, and the correlation also where y does not.
 */
public record Regression(Kind kind, Argument y, Argument x) implements AggregateFunction.Mergeable {
  /** Named as in SQL. */
  public enum Kind {
    CORR,
    REGR_SLOPE,
    REGR_INTERCEPT,
    REGR_R2
  }

  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    Sums sums = Sums.of(List.of(y, x), true, accumulators);
    boolean both = kind == Kind.CORR || kind == Kind.REGR_R2;
    List<Sums.Term> terms =
        List.of(
            sums.sum(0),
            sums.sum(1),
            sums.product(0, 1),
            sums.product(1, 1),
            both ? sums.product(0, 0) : sums.product(1, 1));
    ValueCounter counter = sums.counter();
    return groups -> {
      long[] counts = counter.counts(groups);
      List<IntFunction<Total>> totals =
          terms.stream().map(term -> sums.totals(term, groups)).toList();
      return new OnDemandColumn(row -> counts[row] == 0 ? null : result(counts[row], totals, row));
    };
  }

  private @Nullable Double result(long count, List<IntFunction<Total>> totals, int row) {
    Total ys = totals.get(0).apply(row);
    Total xs = totals.get(1).apply(row);
    Number xy = Moments.scatter(count, ys, xs, totals.get(2).apply(row));
    Number xx = Moments.scatter(count, xs, xs, totals.get(3).apply(row));
    if (isZero(xx)) {
      return null;
    }
    double slope = ratio(xy, xx);
    if (kind == Kind.REGR_SLOPE) {
      return slope;
    } else if (kind == Kind.REGR_INTERCEPT) {
      return Math.fma(-slope, Moments.mean(count, xs), Moments.mean(count, ys));
    }
    Number yy = Moments.scatter(count, ys, ys, totals.get(4).apply(row));
    if (isZero(yy)) {
      return kind == Kind.CORR ? null : Double.valueOf(Double.isNaN(slope) ? slope : 1);
    }
    double squared = Math.min(1, slope * ratio(xy, yy));
    return kind == Kind.CORR ? Math.copySign(Math.sqrt(squared), slope) : squared;
  }

  private static boolean isZero(Number scatter) {
    return scatter instanceof BigDecimal exact ? exact.signum() == 0 : scatter.doubleValue() == 0;
  }

  /** A scatter is a {@code BigDecimal} where a {@code double} might not hold it. */
  private static double ratio(Number a, Number b) {
    if ((a instanceof Double && b instanceof Double)
        || Double.isNaN(a.doubleValue())
        || Double.isNaN(b.doubleValue())) {
      return a.doubleValue() / b.doubleValue();
    }
    return DecimalVector.toDecimal(a)
        .divide(DecimalVector.toDecimal(b), MathContext.DECIMAL128)
        .doubleValue();
  }
}
