package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.ValueCounter;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Function;
import java.util.function.Supplier;

/** MIN or MAX. Of several values that compare as equal, it gives the first. */
public record Extreme(Argument argument, ValueOrder order, boolean greatest)
    implements AggregateFunction.Mergeable {
  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    if (argument.isWord()) {
      return accumulators.get(this, GreatestWord.class, () -> new GreatestWord(accumulators, this))
          ::result;
    }
    GroupStates states = accumulators.states();
    Supplier<BestRow> best =
        () -> new BestRow(states, argument, order, greatest, argument, BestRow.INPUT_ORDER);
    return argument.type() == ValueType.TEXT || argument.type() == ValueType.BINARY
        ? accumulators.get(
                this,
                EntryScreen.class,
                () -> new EntryScreen(argument, greatest, best.get(), states))
            ::result
        : accumulators.get(this, BestRow.class, best)::result;
  }

  /** Keeps the greatest long of a value's order, or for MIN the greatest complement of one. */
  private static final class GreatestWord implements Accumulator {
    private final Argument argument;
    private final GroupStates states;
    private final ValueCounter counter;
    private final int word;
    private final long complement;
    private final LongVector vector;

    GreatestWord(Accumulators accumulators, Extreme function) {
      this.argument = function.argument;
      this.states = accumulators.states();
      this.counter = new ValueCounter(accumulators);
      this.word = states.newWords(1);
      this.complement = function.greatest ? 0 : -1;
      this.vector = argument.newWords();
    }

    @Override
    public void add(Batch rows, int[] ids, long first) {
      vector.read(rows, argument.column());
      long[] values = vector.values();
      int count = rows.size();
      for (int i = 0, n = argument.type().isFloatingPoint() ? count : 0; i < n; i++) {
        values[i] = ValueOrder.sortable(values[i]);
      }
      for (int i = 0, n = complement == 0 ? 0 : count; i < n; i++) {
        values[i] = ~values[i];
      }
      counter.skipNulls(vector, Long.MIN_VALUE, ids);
      states.max(word, ids, values, count);
    }

    @Override
    public void merge(GroupStates source, int[] from, int[] into, int count) {
      counter.merge(source, from, into, count);
      for (int i = 0; i < count; i++) {
        long own = states.word(word, into[i]) ^ Long.MIN_VALUE;
        long other = source.word(word, from[i]) ^ Long.MIN_VALUE;
        states.setWord(word, into[i], Math.max(own, other) ^ Long.MIN_VALUE);
      }
    }

    Column result(Batch groups) {
      long[] values = GroupStates.wordsIn(groups, word);
      for (int i = 0; i < values.length; i++) {
        long value = values[i] ^ Long.MIN_VALUE ^ complement;
        values[i] = argument.type().isFloatingPoint() ? ValueOrder.bitsOf(value) : value;
      }
      return argument.column(values, ValueCounter.zeros(counter.counts(groups)));
    }
  }
}
