package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/** The count, sum and extremes of one column. Integer sums wrap around, as Calcite's do. */
final class ColumnTotals {
  private final AggregateOperator.Input input;
  private final LongVector keys;
  private byte[] nullFlags = new byte[0];
  private long count;
  private long sum;
  private double doubleSum;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  ColumnTotals(AggregateOperator.Input input) {
    this.input = input;
    this.keys =
        input.reading() == AggregateOperator.Reading.DOUBLES
            ? new LongVector(Column::readDoubles)
            : new LongVector();
  }

  void add(Batch batch) {
    int size = batch.size();
    if (input.reading() == AggregateOperator.Reading.NULLS) {
      if (nullFlags.length < size) {
        nullFlags = new byte[size];
      }
      batch.column(input.column()).readNulls(batch.rows(), size, nullFlags);
      count += size - countSet(nullFlags, size);
      return;
    }
    keys.read(batch, input.column());
    count += keys.hasNulls() ? size - countSet(keys.nulls(), size) : size;
    if (input.reading() == AggregateOperator.Reading.DOUBLES) {
      addDoubles(keys.values(), keys.nulls(), size);
      return;
    }
    addIntegers(keys.values(), keys.nulls(), size);
    if (input.extremes()) {
      addExtremes(keys.values(), keys.nulls(), size);
    }
  }

  void merge(ColumnTotals other) {
    count += other.count;
    sum += other.sum;
    doubleSum += other.doubleSum;
    min = Math.min(min, other.min);
    max = Math.max(max, other.max);
  }

  @Nullable Object result(AggregateOperator.Call call) {
    ValueType type = call.type();
    if (count == 0
        && call.kind() != AggregateOperator.Kind.COUNT
        && call.kind() != AggregateOperator.Kind.SUM_OR_ZERO) {
      return null;
    }
    if (type == null) {
      return doubleSum;
    }
    return type.box(
        switch (call.kind()) {
          case COUNT, COUNT_ROWS -> count;
          case SUM, SUM_OR_ZERO -> sum;
          case MIN -> min;
          case MAX -> max;
        });
  }

  private void addIntegers(long[] values, byte[] nulls, int size) {
    long total = 0;
    if (keys.hasNulls()) {
      for (int i = 0; i < size; i++) {
        total += values[i] & (nulls[i] - 1);
      }
    } else {
      for (int i = 0; i < size; i++) {
        total += values[i];
      }
    }
    sum += total;
  }

  private void addDoubles(long[] bits, byte[] nulls, int size) {
    double total = doubleSum;
    for (int i = 0; i < size; i++) {
      // A NULL adds 0.0, which changes no sum that started at 0.0.
      total += Double.longBitsToDouble(bits[i] & (nulls[i] - 1));
    }
    doubleSum = total;
  }

  private void addExtremes(long[] values, byte[] nulls, int size) {
    for (int i = 0; i < size; i++) {
      if (nulls[i] == 0) {
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
    }
  }

  private static int countSet(byte[] flags, int size) {
    int set = 0;
    for (int i = 0; i < size; i++) {
      set += flags[i];
    }
    return set;
  }
}
