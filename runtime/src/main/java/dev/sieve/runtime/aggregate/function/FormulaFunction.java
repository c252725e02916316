package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.Moments;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.OnDemandColumn;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * SUM, AVG, a variance or a covariance: a {@link Formula} of a count and some sums.
 *
 * @param operands one, or two in their order in SQL
 * @param form that of the results
 * @param box makes a result of a number in its type
 * @param zeroIfEmpty whether no values give zero, and not NULL
 */
public record FormulaFunction(
    Formula formula,
    List<Argument> operands,
    NumberType type,
    ValueType form,
    Function<Number, Object> box,
    boolean zeroIfEmpty)
    implements AggregateFunction.Mergeable {
  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    Sums sums = Sums.of(operands, false, accumulators);
    return formula.isQuadratic() ? quadratic(sums) : linear(sums);
  }

  private Function<Batch, Column> linear(Sums sums) {
    Sums.Term sum = sums.sum(0);
    ValueCounter counter = formula == Formula.SUM && zeroIfEmpty ? null : sums.counter();
    return groups -> {
      long[] counts = counter == null ? new long[groups.size()] : counter.counts(groups);
      long[] words =
          sums.isNarrow(sum, groups)
              ? sums.linear(sum, type, formula == Formula.AVG ? counts : null, groups)
              : null;
      if (words != null) {
        return new Argument(0, form, type.scale())
            .column(words, zeroIfEmpty ? null : ValueCounter.zeros(counts));
      }
      IntFunction<Total> totals = sums.totals(sum, groups);
      return new OnDemandColumn(
          row ->
              counts[row] > 0 || zeroIfEmpty
                  ? box.apply(Moments.linear(formula, type, counts[row], totals.apply(row)))
                  : null);
    };
  }

  private Function<Batch, Column> quadratic(Sums sums) {
    int first = formula == Formula.REGR_SXX ? 1 : 0;
    int second = formula == Formula.REGR_SYY ? 0 : operands.size() - 1;
    Sums.Term x = sums.sum(first);
    Sums.Term y = sums.sum(second);
    Sums.Term product = sums.product(first, second);
    ValueCounter counter = sums.counter();
    return groups -> {
      long[] counts = counter.counts(groups);
      IntFunction<Total> xs = sums.totals(x, groups);
      IntFunction<Total> ys = sums.totals(y, groups);
      IntFunction<Total> products = sums.totals(product, groups);
      return new OnDemandColumn(
          row ->
              formula.isDefinedFor(counts[row])
                  ? box.apply(
                      Moments.quadratic(
                          formula,
                          type,
                          counts[row],
                          xs.apply(row),
                          ys.apply(row),
                          products.apply(row)))
                  : null);
    };
  }
}
