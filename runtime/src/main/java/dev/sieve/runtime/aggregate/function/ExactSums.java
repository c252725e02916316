package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.vector.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sums integers and decimals as unscaled longs while those hold them, and their products as
 * integers of three words, which cannot overflow.
 */
final class ExactSums extends Sums {
  private static final int PRODUCT_WORDS = 3;

  ExactSums(List<Argument> operands, Accumulators accumulators) {
    super(operands, accumulators);
  }

  @Override
  int words(boolean product) {
    return product ? PRODUCT_WORDS : 1;
  }

  @Override
  public void add(Batch rows, int[] ids, long first) {
    int count = rows.size();
    boolean wide = false;
    for (NumberReader reader : readers) {
      reader.read(rows);
      wide |= reader.isWide();
    }
    byte[] skipped = skipNulls(ids, count);
    for (Term term : terms) {
      long[] values = readers.get(term.operand()).values();
      if (wide) {
        addWide(term, ids, skipped, count);
      } else if (term.isProduct()) {
        long[] factors = readers.get(term.factor()).values();
        for (int i = 0; i < count; i++) {
          long high = Math.multiplyHigh(values[i], factors[i]);
          add(term.word(), ids[i], values[i] * factors[i], high, high >> (Long.SIZE - 1));
        }
      } else {
        accumulators.sums().add(term.word(), term.wide(), scaleOf(term), values);
      }
    }
  }

  @Override
  void mergeWords(Term term, GroupStates source, int[] from, int[] into, int count) {
    int word = term.word();
    if (term.isProduct()) {
      for (int i = 0; i < count; i++) {
        int other = from[i];
        add(
            word,
            into[i],
            source.word(word, other),
            source.word(word + 1, other),
            source.word(word + 2, other));
      }
      states.mergeWide(term.wide(), source, from, into, count);
      return;
    }
    // One merge may overflow into the BigDecimal that the next reads, so the two go together.
    for (int i = 0; i < count; i++) {
      long before = states.word(word, into[i]);
      long value = source.word(word, from[i]);
      if (source.object(term.wide(), from[i]) instanceof BigDecimal rest) {
        states.addWide(term.wide(), into[i], rest);
      }
      if (Total.wrapped(before, value, before + value)) {
        states.addWide(term.wide(), into[i], BigDecimal.valueOf(value, scaleOf(term)));
      } else {
        states.setWord(word, into[i], before + value);
      }
    }
  }

  @Override
  IntFunction<Total> wordTotals(Term term, Batch groups) {
    long[] lows = GroupStates.wordsIn(groups, term.word());
    int scale = scaleOf(term);
    if (!term.isProduct()) {
      return row -> total(lows[row], scale);
    }
    long[] middles = GroupStates.wordsIn(groups, term.word() + 1);
    long[] highs = GroupStates.wordsIn(groups, term.word() + 2);
    return row -> {
      long sign = lows[row] >> (Long.SIZE - 1);
      if (middles[row] == sign && highs[row] == sign) {
        return total(lows[row], scale);
      }
      ByteBuffer digits = ByteBuffer.allocate(PRODUCT_WORDS * Long.BYTES);
      digits.putLong(highs[row]).putLong(middles[row]).putLong(lows[row]);
      Total total = new Total();
      total.add(new BigDecimal(new BigInteger(digits.array()), scale));
      return total;
    };
  }

  @Override
  long @Nullable [] linear(Term sum, NumberType type, long @Nullable [] divisors, Batch groups) {
    boolean cuts =
        type.kind().isInteger()
            || (type.kind() == NumberType.Kind.DECIMAL && type.rounding() == RoundingMode.DOWN);
    if (type.kind().isApproximate()
        || type.kind().isUnsigned()
        || type.scale() != scaleOf(sum)
        || (divisors != null && !cuts)) {
      return null;
    }
    long[] results = GroupStates.wordsIn(groups, sum.word());
    long max = type.maxUnscaled();
    for (int i = 0; i < results.length; i++) {
      if (divisors != null && divisors[i] > 1) {
        results[i] /= divisors[i];
      }
      if (results[i] > max || results[i] < -max) {
        return null;
      }
    }
    return results;
  }

  private void addWide(Term term, int[] ids, byte @Nullable [] skipped, int count) {
    for (int i = 0; i < count; i++) {
      if (skipped == null || skipped[i] == 0) {
        BigDecimal value = readers.get(term.operand()).decimal(i);
        states.addWide(
            term.wide(),
            ids[i],
            term.isProduct() ? value.multiply(readers.get(term.factor()).decimal(i)) : value);
      }
    }
  }

  /** Adds an integer of three words. */
  private void add(int word, int id, long low, long middle, long high) {
    long oldLow = states.word(word, id);
    long oldMiddle = states.word(word + 1, id);
    long newLow = oldLow + low;
    long newMiddle = oldMiddle + middle + carry(oldLow, low, newLow);
    states.setWord(word, id, newLow);
    states.setWord(word + 1, id, newMiddle);
    states.setWord(
        word + 2, id, states.word(word + 2, id) + high + carry(oldMiddle, middle, newMiddle));
  }

  /** The bit that an unsigned addition, which gave {@code sum}, carried out. */
  private static long carry(long a, long b, long sum) {
    return ((a & b) | ((a | b) & ~sum)) >>> (Long.SIZE - 1);
  }

  private static Total total(long unscaled, int scale) {
    Total total = new Total();
    if (scale == 0) {
      total.add(unscaled);
    } else {
      total.add(BigDecimal.valueOf(unscaled, scale));
    }
    return total;
  }

  private int scaleOf(Term term) {
    return operands.get(term.operand()).scale()
        + (term.isProduct() ? operands.get(term.factor()).scale() : 0);
  }
}
