package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.exact.NumberType;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sums of one or two columns and of their products, over the rows in which neither is NULL.
 * Every sum, average, variance and regression follows from those. It keeps only the ones that some
 * function asks for.
 */
abstract sealed class Sums implements Accumulator permits ExactSums, FloatSums {
  static final int NO_FACTOR = -1;

  /**
   * The sum of an operand, or of its products with a second. What its words cannot hold is in a
   * {@code BigDecimal}.
   */
  record Term(int operand, int factor, int word, int wide) {
    boolean isProduct() {
      return factor != NO_FACTOR;
    }
  }

  final GroupStates states;
  final List<Argument> operands;
  final List<NumberReader> readers;
  final List<Term> terms = new ArrayList<>();
  final Accumulators accumulators;
  private @Nullable ValueCounter counter;
  private byte[] either = new byte[0];

  Sums(List<Argument> operands, Accumulators accumulators) {
    this.states = accumulators.states();
    this.operands = operands;
    this.readers = operands.stream().map(NumberReader::new).toList();
    this.accumulators = accumulators;
  }

  /** The sums of some operands, which are exact unless one is floating or {@code asDoubles}. */
  static Sums of(List<Argument> operands, boolean asDoubles, Accumulators accumulators) {
    return asDoubles || operands.stream().anyMatch(operand -> operand.type().isFloatingPoint())
        ? accumulators.get(operands, FloatSums.class, () -> new FloatSums(operands, accumulators))
        : accumulators.get(operands, ExactSums.class, () -> new ExactSums(operands, accumulators));
  }

  /** The words that a term takes. */
  abstract int words(boolean product);

  /** Gives, for a row of a batch of states, a total of a term's words. */
  abstract IntFunction<Total> wordTotals(Term term, Batch groups);

  abstract void mergeWords(Term term, GroupStates source, int[] from, int[] into, int count);

  /** The words of a SUM or an AVG in its type. Returns null if that takes more care. */
  abstract long @Nullable [] linear(
      Term sum, NumberType type, long @Nullable [] divisors, Batch groups);

  final Term sum(int operand) {
    return product(operand, NO_FACTOR);
  }

  final Term product(int operand, int factor) {
    for (Term term : terms) {
      if (term.operand() == operand && term.factor() == factor) {
        return term;
      }
    }
    Term term =
        new Term(operand, factor, states.newWords(words(factor != NO_FACTOR)), states.newObject());
    terms.add(term);
    return term;
  }

  final ValueCounter counter() {
    if (counter == null) {
      counter = new ValueCounter(accumulators);
    }
    return counter;
  }

  @Override
  public final void merge(GroupStates source, int[] from, int[] into, int count) {
    if (counter != null) {
      counter.merge(source, from, into, count);
    }
    for (Term term : terms) {
      mergeWords(term, source, from, into, count);
    }
  }

  /** Whether all of a term is in its words, for each group of a batch. */
  final boolean isNarrow(Term term, Batch groups) {
    return states.objectsIn(groups, term.wide()) == Column.NULL;
  }

  /** Gives a term's total for a row of a batch of states. */
  final IntFunction<Total> totals(Term term, Batch groups) {
    IntFunction<Total> words = wordTotals(term, groups);
    Column wide = states.objectsIn(groups, term.wide());
    return row -> {
      Total total = words.apply(row);
      if (wide.get(row) instanceof BigDecimal rest) {
        total.add(rest);
      }
      return total;
    };
  }

  /**
   * Counts the rows that were read with a NULL, and makes all their words zero.
   *
   * @return a flag for each position, or null if no row has a NULL
   */
  final byte @Nullable [] skipNulls(int[] ids, int count) {
    Vector first = readers.get(0).vector();
    Vector last = readers.get(readers.size() - 1).vector();
    if (!first.hasNulls() && !last.hasNulls()) {
      return null;
    }
    byte[] flags = first.nulls();
    if (readers.size() > 1) {
      either = either.length < count ? new byte[count] : either;
      flags = either;
      for (int i = 0; i < count; i++) {
        flags[i] = (byte) (first.nulls()[i] | last.nulls()[i]);
      }
    }
    if (counter != null) {
      counter.skip(flags, ids, count);
    }
    for (NumberReader reader : readers) {
      ValueCounter.neutralize(reader.values(), flags, 0, count);
    }
    return flags;
  }
}
