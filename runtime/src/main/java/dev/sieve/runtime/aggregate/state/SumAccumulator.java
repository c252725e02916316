package dev.sieve.runtime.aggregate.state;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.exact.Formula;
import dev.sieve.runtime.aggregate.exact.Moments;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.math.BigDecimal;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sum of a column, and if need be that of its squares, from which any {@link Formula} follows.
 */
abstract class SumAccumulator extends Accumulator {
  /** A sum in some words, with what they cannot hold in a {@code BigDecimal}. */
  record Sum(int word, int wide) {}

  final int column;
  final Sum values;
  final @Nullable Sum squares;

  SumAccumulator(int column, boolean quadratic, int wordsPerSum, GroupStates states, int rowsWord) {
    super(states, rowsWord);
    this.column = column;
    this.values = new Sum(states.newWords(wordsPerSum), states.newObject());
    this.squares = quadratic ? new Sum(states.newWords(wordsPerSum), states.newObject()) : null;
  }

  abstract void mergeWords(Sum sum, Batch others, int[] ids);

  /** Gives, for a row of the batch, a total of its words. */
  abstract IntFunction<Total> wordTotals(Sum sum, Batch groups);

  /** SUM or AVG from the words alone, unboxed. Returns null if that takes more care. */
  abstract @Nullable Column linear(
      Measure.Arithmetic measure, Batch groups, long[] counts, byte @Nullable [] nulls);

  @Override
  final void merge(Batch others, int[] ids) {
    super.merge(others, ids);
    merge(values, others, ids);
    if (squares != null) {
      merge(squares, others, ids);
    }
  }

  final Column result(Measure.Arithmetic measure, Batch groups) {
    long[] counts = measure.needsCount() ? counts(groups) : new long[groups.size()];
    Formula formula = measure.formula();
    if (!formula.isQuadratic() && states.objectsIn(groups, values.wide()) == Column.NULL) {
      Column unboxed =
          linear(measure, groups, counts, measure.zeroIfEmpty() ? null : empty(counts));
      if (unboxed != null) {
        return unboxed;
      }
    }
    IntFunction<Total> sums = totals(values, groups);
    IntFunction<Total> products =
        formula.isQuadratic() ? totals(requireNonNull(squares), groups) : sums;
    return onDemand(
        row -> {
          if (!formula.isDefinedFor(counts[row]) && !measure.zeroIfEmpty()) {
            return null;
          }
          Total sum = sums.apply(row);
          return measure
              .boxed()
              .boxNumber(
                  formula.isQuadratic()
                      ? Moments.quadratic(
                          formula, measure.type(), counts[row], sum, sum, products.apply(row))
                      : Moments.linear(formula, measure.type(), counts[row], sum));
        });
  }

  private void merge(Sum sum, Batch others, int[] ids) {
    mergeWords(sum, others, ids);
    Column wide = states.objectsIn(others, sum.wide());
    for (int i = 0; wide != Column.NULL && i < others.size(); i++) {
      if (wide.get(others.rows()[i]) instanceof BigDecimal value) {
        states.addWide(sum.wide(), ids[i], value);
      }
    }
  }

  private IntFunction<Total> totals(Sum sum, Batch groups) {
    IntFunction<Total> words = wordTotals(sum, groups);
    Column wide = states.objectsIn(groups, sum.wide());
    return row -> {
      Total total = words.apply(row);
      if (wide.get(row) instanceof BigDecimal rest) {
        total.add(rest);
      }
      return total;
    };
  }
}
