package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** One boxed value in every row. */
final class RepeatedColumn extends Column {
  private final @Nullable Object value;

  RepeatedColumn(@Nullable Object value) {
    this.value = value;
  }

  @Override
  public @Nullable Object get(int row) {
    return value;
  }
}
