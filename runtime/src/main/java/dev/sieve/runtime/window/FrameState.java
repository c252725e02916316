package dev.sieve.runtime.window;

import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** The state of an aggregate function over a frame. Generated code extends it. */
public abstract class FrameState {
  /** Forgets all rows. It is called before the first is added. */
  public abstract void reset();

  public abstract void add(Column[] columns, int row);

  /** The function's value for the rows so far. More may be added afterwards. */
  public abstract @Nullable Object result();
}
