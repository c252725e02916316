package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ScaledColumn;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * MIN or MAX. A value that has a long of its order is compared as that, and any other as an object.
 * A column of decimals may have both kinds.
 */
final class Extremes extends Accumulator {
  private final Measure.Extreme measure;

  /** The greatest long, or for MIN the greatest complement of one. */
  private final int word;

  private final int object;
  private final LongVector longs;
  private final DecimalVector decimals = new DecimalVector();
  private byte[] missing = new byte[0];

  Extremes(Measure.Extreme measure, GroupStates states, int rowsWord) {
    super(states, rowsWord);
    this.measure = measure;
    this.word = states.newWords(1);
    this.object = states.newObject();
    this.longs =
        new LongVector(measure.boxed().isFloatingPoint() ? Column::readDoubles : Column::readLongs);
  }

  /** The count of values is that of the longs among them. */
  @Override
  void add(Batch rows, int[] ids) {
    switch (measure.boxed()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> {
        longs.read(rows, measure.column());
        addLongs(longs, longs.values(), ids);
      }
      case DECIMAL -> {
        decimals.read(rows, measure.column());
        if (decimals.isWide() || decimals.scale() != measure.scale()) {
          addObjects(rows, ids);
        } else {
          addLongs(decimals, decimals.unscaled(), ids);
        }
      }
      case TEXT, BINARY, OBJECT -> addObjects(rows, ids);
    }
  }

  @Override
  void merge(Batch others, int[] ids) {
    super.merge(others, ids);
    long[] values = read(others, word);
    for (int i = 0; i < others.size(); i++) {
      values[i] ^= Long.MIN_VALUE;
    }
    states.max(word, ids, values, others.size());
    offer(states.objectsIn(others, object), others, ids);
  }

  Column result(Batch groups) {
    ValueType boxed = measure.boxed();
    Column objects = states.objectsIn(groups, object);
    if (boxed == ValueType.TEXT || boxed == ValueType.BINARY || boxed == ValueType.OBJECT) {
      return objects;
    }
    byte[] nulls = empty(counts(groups));
    long[] values = copy(groups, word);
    long flip = measure.greatest() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int i = 0; i < values.length; i++) {
      values[i] = boxed.isFloatingPoint() ? ValueOrder.bitsOf(values[i] ^ flip) : values[i] ^ flip;
    }
    if (boxed != ValueType.DECIMAL) {
      return boxed.isFloatingPoint()
          ? new DoubleColumn(boxed, values, nulls)
          : new LongColumn(boxed, values, nulls);
    }
    Column narrow = new ScaledColumn(values, measure.scale(), nulls);
    return objects == Column.NULL
        ? narrow
        : onDemand(
            row -> {
              Object wide = objects.get(row);
              Object other = narrow.get(row);
              return wide != null && beats(wide, other) ? wide : other;
            });
  }

  private void addLongs(Vector vector, long[] values, int[] ids) {
    int count = vector.size();
    if (measure.boxed().isFloatingPoint()) {
      for (int i = 0; i < count; i++) {
        values[i] = ValueOrder.sortable(values[i]);
      }
    }
    if (!measure.greatest()) {
      for (int i = 0; i < count; i++) {
        values[i] = ~values[i];
      }
    }
    neutralizeNulls(vector, values, Long.MIN_VALUE, ids);
    states.max(word, ids, values, count);
  }

  private void addObjects(Batch rows, int[] ids) {
    if (measure.boxed() == ValueType.DECIMAL) {
      if (missing.length < rows.size()) {
        missing = new byte[rows.size()];
        Arrays.fill(missing, (byte) 1);
      }
      countNulls(missing, ids, rows.size());
    }
    offer(rows.column(measure.column()), rows, ids);
  }

  private void offer(Column column, Batch rows, int[] ids) {
    if (column == Column.NULL) {
      return;
    }
    @Nullable Object[] values = new Object[rows.size()];
    column.readObjects(rows.rows(), values.length, values, 0);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value != null && beats(value, states.get(object, ids[i]))) {
        states.set(object, ids[i], value);
      }
    }
  }

  private boolean beats(Object value, @Nullable Object best) {
    if (best == null) {
      return true;
    }
    int sign = ValueOrder.compare(measure.order().key(value), measure.order().key(best));
    return measure.greatest() ? sign > 0 : sign < 0;
  }
}
