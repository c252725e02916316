package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** One group's state of a function that Calcite's implementor runs. Generated code extends it. */
public abstract class GeneratedState implements Cloneable {
  /** Forgets all rows. It is called before the first is added. */
  public abstract void reset();

  public abstract void add(Column[] columns, int row);

  public abstract @Nullable Object result();

  /** The objects that it holds. */
  public abstract @Nullable Object[] objects();

  /** An empty state of the same function. The generated class has no name by which to make one. */
  final GeneratedState another() {
    try {
      GeneratedState state = (GeneratedState) super.clone();
      state.reset();
      return state;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
