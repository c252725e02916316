package dev.sieve.runtime.window;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All rows of a window, partition after partition, each in the window's order. A row's
 * <em>position</em> counts from the first of them all. Its <em>peers</em> are equal to it in the
 * partition's keys and in the order, and keep the order in which they came.
 *
 * @param width the number of columns in a slice
 * @param rows the row of the columns at each position, or null if that is the position itself
 * @param constants for each column that has one value and is not stored, that value in row 0
 * @param partitions the positions at which a partition starts
 * @param peers the positions at which a group of peers starts
 * @param pageEnd for a position, how far a slice from it can be read at once
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record OrderedRows(
    int size,
    int width,
    Column[] columns,
    int @Nullable [] rows,
    Map<Integer, Column> constants,
    BitSet partitions,
    BitSet peers,
    IntUnaryOperator pageEnd) {
  private static final int[] ZEROS = new int[Settings.MAX_BATCH_SIZE];

  /** At least one and at most {@code count} consecutive rows. */
  Batch slice(int from, int count) {
    int length = Math.min(count, pageEnd.applyAsInt(from) - from);
    Column[] slice = Column.nulls(Math.max(width, columns.length));
    range(from, length).apply(columns, columns.length, slice, 0);
    constants.forEach((column, value) -> slice[column] = repeat(value, length));
    return new Batch(slice, length);
  }

  /** One column of exactly {@code count} consecutive rows. */
  Column column(int column, int from, int count) {
    Column constant = constants.get(column);
    return constant == null ? range(from, count).apply(columns[column]) : repeat(constant, count);
  }

  /** One column at any positions, or NULL where one is negative. It takes the array over. */
  Column gather(int column, int[] positions) {
    Column constant = constants.get(column);
    int signs = 0;
    for (int i = 0; i < positions.length; i++) {
      int position = positions[i];
      signs |= position;
      if (position >= 0) {
        positions[i] = constant != null ? 0 : rows == null ? position : rows[position];
      }
    }
    return new Gather(positions, positions.length, signs < 0)
        .apply(constant == null ? columns[column] : constant);
  }

  @Nullable Object get(int column, int position) {
    Column constant = constants.get(column);
    return constant != null
        ? constant.get(0)
        : columns[column].get(rows == null ? position : rows[position]);
  }

  boolean isConstant(int column) {
    return constants.containsKey(column);
  }

  private Gather range(int from, int count) {
    return rows == null
        ? Gather.range(from, count)
        : new Gather(Arrays.copyOfRange(rows, from, from + count), count, false);
  }

  private static Column repeat(Column constant, int count) {
    return new Gather(ZEROS, count, false).apply(constant);
  }
}
