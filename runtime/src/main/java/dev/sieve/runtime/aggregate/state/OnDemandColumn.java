package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Column;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Results that are worked out when they are read, so that only a group that is used can fail. */
public final class OnDemandColumn extends Column {
  private final Column states;
  private final IntFunction<@Nullable Object> result;

  /** A column of numbers. */
  public OnDemandColumn(IntFunction<@Nullable Object> result) {
    this(Column.NULL, result);
  }

  /** A column whose values are about as large as some states. */
  public OnDemandColumn(Column states, IntFunction<@Nullable Object> result) {
    this.states = states;
    this.result = result;
  }

  @Override
  public @Nullable Object get(int row) {
    return result.apply(row);
  }

  @Override
  public long maxBytes() {
    return states.maxBytes();
  }

  @Override
  public long bytes(int[] rows, int count) {
    return states.bytes(rows, count);
  }
}
