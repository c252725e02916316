package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import java.util.function.Function;

/** BIT_AND, BIT_OR or BIT_XOR of signed integers. */
public record Bitwise(Kind kind, Argument argument) implements AggregateFunction.Mergeable {
  /** Named as in SQL. */
  public enum Kind {
    BIT_AND,
    BIT_OR,
    BIT_XOR
  }

  @Override
  public boolean ignoresDuplicates() {
    return kind != Kind.BIT_XOR;
  }

  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    return accumulators.get(this, Bits.class, () -> new Bits(accumulators, this))::result;
  }

  /** A state starts at zero, so AND is kept as the OR of the complements. */
  private static final class Bits implements Accumulator {
    private final Argument argument;
    private final GroupStates states;
    private final ValueCounter counter;
    private final int word;
    private final long complement;

    /** The bits that stay set where both sides have them: all for OR, and none for XOR. */
    private final long shared;

    private final LongVector vector = new LongVector();

    Bits(Accumulators accumulators, Bitwise function) {
      this.argument = function.argument;
      this.states = accumulators.states();
      this.counter = new ValueCounter(accumulators);
      this.word = states.newWords(1);
      this.complement = function.kind == Kind.BIT_AND ? -1 : 0;
      this.shared = function.kind == Kind.BIT_XOR ? 0 : -1;
    }

    @Override
    public void add(Batch rows, int[] ids, long first) {
      vector.read(rows, argument.column());
      counter.skipNulls(vector, complement, ids);
      long[] values = vector.values();
      for (int i = 0, count = rows.size(); i < count; i++) {
        combine(ids[i], values[i] ^ complement);
      }
    }

    @Override
    public void merge(GroupStates source, int[] from, int[] into, int count) {
      counter.merge(source, from, into, count);
      for (int i = 0; i < count; i++) {
        combine(into[i], source.word(word, from[i]));
      }
    }

    Column result(Batch groups) {
      long[] values = GroupStates.wordsIn(groups, word);
      for (int i = 0; i < values.length; i++) {
        values[i] ^= complement;
      }
      return argument.column(values, ValueCounter.zeros(counter.counts(groups)));
    }

    private void combine(int id, long bits) {
      long before = states.word(word, id);
      states.setWord(word, id, (before ^ bits) | (before & bits & shared));
    }
  }
}
