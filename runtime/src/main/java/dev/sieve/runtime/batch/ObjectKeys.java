package dev.sieve.runtime.batch;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keys that are Java objects, equal in SQL exactly when {@link Object#equals} says so. */
public final class ObjectKeys extends Keys {
  private final @Nullable UnaryOperator<Object> normalize;
  private @Nullable Object[] values = new Object[0];

  ObjectKeys(@Nullable UnaryOperator<Object> normalize) {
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
      } else if (normalize != null) {
        read[i] = normalize.apply(value);
      }
    }
    values = read;
  }
}
