package dev.sieve.runtime.vector;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keys that are Java objects, equal in SQL exactly when {@link Object#equals} says so. */
public final class ObjectVector extends Vector {
  private final UnaryOperator<Object> normalize;
  private final boolean keepStrings;
  private @Nullable Object[] values = new Object[0];

  /** Creates keys that normalize each value, but for strings if {@code keepStrings}. */
  ObjectVector(UnaryOperator<Object> normalize, boolean keepStrings) {
    this.keepStrings = keepStrings;
    this.normalize = normalize;
  }

  /** The keys, with null for NULL. */
  public @Nullable Object[] values() {
    return values;
  }

  @Override
  void allocate(int capacity) {}

  @Override
  void fill(Column column, int[] rows, int count) {
    // A fresh array is young, so storing into it skips the collector's costly write barrier.
    @Nullable Object[] read = new Object[count];
    column.readObjects(rows, count, read, 0);
    for (int i = 0; i < count; i++) {
      Object value = read[i];
      if (value == null) {
        setNull(i);
      } else if (!(keepStrings && value instanceof String)) {
        read[i] = normalize.apply(value);
      }
    }
    values = read;
  }
}
