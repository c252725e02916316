package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** A column of boxed values in an array. */
public final class ValueColumn extends Column {
  private final @Nullable Object[] values;

  public ValueColumn(@Nullable Object[] values) {
    this.values = values;
  }

  @Override
  public @Nullable Object get(int row) {
    return values[row];
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    for (int i = 0; i < count; i++) {
      into.setInteger(i, values[rows[i]]);
    }
  }
}
