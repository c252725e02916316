package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;

/** Counts the rows in which none of some columns is NULL. */
final class ValueCounter extends Accumulator {
  private final List<Integer> columns;
  private byte[] any = new byte[0];
  private byte[] one = new byte[0];

  ValueCounter(List<Integer> columns, GroupStates states, int rowsWord) {
    super(states, rowsWord);
    this.columns = columns;
  }

  @Override
  void add(Batch rows, int[] ids) {
    int count = rows.size();
    if (any.length < count) {
      any = new byte[count];
      one = new byte[count];
    }
    rows.column(columns.get(0)).readNulls(rows.rows(), count, any);
    for (int column : columns.subList(1, columns.size())) {
      rows.column(column).readNulls(rows.rows(), count, one);
      for (int i = 0; i < count; i++) {
        any[i] |= one[i];
      }
    }
    countNulls(any, ids, count);
  }

  Column result(Batch groups) {
    return new LongColumn(ValueType.LONG, counts(groups), null);
  }
}
