package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.exact.Moments;
import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.vector.Batch;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sums in pairs of doubles. With twice the digits of the result, the order of the terms, and so the
 * threads and the spilling, no longer shows in it.
 */
final class FloatSums extends Sums {
  private long[] ordinary = new long[0];

  FloatSums(List<Argument> operands, Accumulators accumulators) {
    super(operands, accumulators);
  }

  @Override
  int words(boolean product) {
    return 2;
  }

  @Override
  public void add(Batch rows, int[] ids, long first) {
    int count = rows.size();
    for (NumberReader reader : readers) {
      reader.readAsDoubles(rows);
    }
    skipNulls(ids, count);
    for (Term term : terms) {
      long[] bits = readers.get(term.operand()).values();
      if (term.isProduct()) {
        addProducts(term, bits, readers.get(term.factor()).values(), ids, count);
      } else {
        states.sumDoubles(term.word(), ids, withoutHuge(term, bits, ids, count), count);
      }
    }
  }

  @Override
  void mergeWords(Term term, GroupStates source, int[] from, int[] into, int count) {
    int word = term.word();
    for (int i = 0; i < count; i++) {
      states.addPair(
          word,
          into[i],
          Double.longBitsToDouble(source.word(word, from[i])),
          Double.longBitsToDouble(source.word(word + 1, from[i])));
    }
    states.mergeWide(term.wide(), source, from, into, count);
  }

  @Override
  IntFunction<Total> wordTotals(Term term, Batch groups) {
    long[] highs = GroupStates.wordsIn(groups, term.word());
    long[] lows = GroupStates.wordsIn(groups, term.word() + 1);
    return row -> {
      Total total = new Total();
      total.addPair(Double.longBitsToDouble(highs[row]), Double.longBitsToDouble(lows[row]));
      return total;
    };
  }

  @Override
  long @Nullable [] linear(Term sum, NumberType type, long @Nullable [] divisors, Batch groups) {
    if (type.kind() != NumberType.Kind.DOUBLE) {
      return null;
    }
    long[] results = GroupStates.wordsIn(groups, sum.word());
    long[] lows = GroupStates.wordsIn(groups, sum.word() + 1);
    for (int i = 0; i < results.length; i++) {
      double high = Double.longBitsToDouble(results[i]);
      if (Double.isFinite(high)) {
        long divisor = divisors == null ? 1 : Math.max(divisors[i], 1);
        results[i] =
            Double.doubleToRawLongBits(
                Moments.quotient(high, Double.longBitsToDouble(lows[i]), divisor));
      }
    }
    return results;
  }

  /** Adds the values that could overflow a pair, and returns the others with zeros between them. */
  private long[] withoutHuge(Term term, long[] bits, int[] ids, int count) {
    long[] rest = bits;
    for (int i = 0; i < count; i++) {
      double value = Double.longBitsToDouble(bits[i]);
      if (Total.isHuge(value)) {
        if (rest == bits) {
          ordinary = ordinary.length < count ? new long[count] : ordinary;
          rest = ordinary;
          System.arraycopy(bits, 0, rest, 0, count);
        }
        states.addWide(term.wide(), ids[i], new BigDecimal(value));
        rest[i] = 0;
      }
    }
    return rest;
  }

  private void addProducts(Term term, long[] bits, long[] factorBits, int[] ids, int count) {
    int word = term.word();
    for (int i = 0; i < count; i++) {
      double a = Double.longBitsToDouble(bits[i]);
      double b = Double.longBitsToDouble(factorBits[i]);
      if ((Total.isExtreme(a) || Total.isExtreme(b)) && Double.isFinite(a) && Double.isFinite(b)) {
        states.addWide(term.wide(), ids[i], new BigDecimal(a).multiply(new BigDecimal(b)));
      } else {
        double product = a * b;
        states.addPair(word, ids[i], product, Math.fma(a, b, -product));
      }
    }
  }
}
