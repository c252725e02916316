package dev.sieve.runtime.aggregate.function;

import static com.google.common.base.Preconditions.checkState;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.aggregate.state.OnDemandColumn;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.function.Function;

/** The value of a scalar sub-query, which may be NULL. To read that of several rows is an error. */
public record SingleValue(int column) implements AggregateFunction.Mergeable {
  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    GroupStates states = accumulators.states();
    int rowsWord = accumulators.rowsWord();
    FirstValue kept =
        accumulators.get(
            this, FirstValue.class, () -> new FirstValue(column, states, states.newObject()));
    return groups -> {
      long[] counts = GroupStates.wordsIn(groups, rowsWord);
      Column values = states.objectsIn(groups, kept.slot);
      return new OnDemandColumn(
          values,
          row -> {
            // Calcite's own operator fails with this class and these words.
            checkState(counts[row] <= 1, "more than one value in agg SINGLE_VALUE");
            return values.get(row);
          });
    };
  }

  private record FirstValue(int column, GroupStates states, int slot) implements Accumulator {
    @Override
    public void add(Batch rows, int[] ids, long first) {
      for (int i = 0; i < rows.size(); i++) {
        if (states.object(slot, ids[i]) == null) {
          states.setObject(slot, ids[i], rows.column(column).get(rows.rows()[i]));
        }
      }
    }

    @Override
    public void merge(GroupStates source, int[] from, int[] into, int count) {
      for (int i = 0; i < count; i++) {
        if (states.object(slot, into[i]) == null) {
          states.setObject(slot, into[i], source.object(slot, from[i]));
        }
      }
    }
  }
}
