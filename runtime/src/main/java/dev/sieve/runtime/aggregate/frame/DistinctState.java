package dev.sieve.runtime.aggregate.frame;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.Measure;
import dev.sieve.runtime.aggregate.state.MovingState;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Column;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts how often a frame has each value, and keeps one row of each in another state. */
final class DistinctState implements MovingState {
  private static final int BYTES_PER_ENTRY = 72;

  private final MovingState values;
  private final Measure measure;
  private final Map<Object, Occurrences> byKey = new HashMap<>();
  private long bytes;

  private static final class Occurrences {
    /** That with which the other state knows the value. */
    long position;

    int count;
  }

  DistinctState(MovingState values, Measure measure) {
    this.values = values;
    this.measure = measure;
  }

  @Override
  public void add(Column[] columns, int row, long position) {
    Object key = requireNonNull(measure.distinctKey(columns, row));
    Occurrences entry = byKey.computeIfAbsent(key, unused -> new Occurrences());
    if (entry.count++ == 0) {
      entry.position = position;
      values.add(columns, row, position);
      bytes += BYTES_PER_ENTRY + ObjectSizes.of(key);
    }
  }

  @Override
  public void remove(Column[] columns, int row, long position) {
    Object key = requireNonNull(measure.distinctKey(columns, row));
    Occurrences entry = requireNonNull(byKey.get(key));
    if (--entry.count == 0) {
      byKey.remove(key);
      values.remove(columns, row, entry.position);
      bytes -= BYTES_PER_ENTRY + ObjectSizes.of(key);
    }
  }

  @Override
  public @Nullable Object result() {
    return values.result();
  }

  @Override
  public long bytes() {
    return bytes + values.bytes();
  }
}
