package dev.sieve.runtime.aggregate.state;

import static com.google.common.base.Preconditions.checkState;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;

/** The value of a scalar sub-query. It counts no NULLs, since a row with one is a row too. */
final class SingleValues extends Accumulator {
  private final int column;
  private final int object;

  SingleValues(int column, GroupStates states, int rowsWord) {
    super(states, rowsWord);
    this.column = column;
    this.object = states.newObject();
  }

  @Override
  void add(Batch rows, int[] ids) {
    keep(rows.column(column), rows, ids);
  }

  @Override
  void merge(Batch others, int[] ids) {
    keep(states.objectsIn(others, object), others, ids);
  }

  Column result(Batch groups) {
    long[] counts = counts(groups);
    Column values = states.objectsIn(groups, object);
    return onDemand(
        row -> {
          // Calcite's own operator fails with this class and these words.
          checkState(counts[row] <= 1, "more than one value in agg SINGLE_VALUE");
          return values.get(row);
        });
  }

  private void keep(Column values, Batch rows, int[] ids) {
    for (int i = 0; i < rows.size(); i++) {
      Object value = states.get(object, ids[i]) == null ? values.get(rows.rows()[i]) : null;
      if (value != null) {
        states.set(object, ids[i], value);
      }
    }
  }
}
