package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import org.jspecify.annotations.Nullable;

/** A function with state, such as a set, that generated code calls. Threads share it. */
@FunctionalInterface
public interface ScalarFunction {
  @Nullable Object apply(@Nullable Object[] arguments);

  /** Makes the function for one run. It is part of a prepared plan, and so immutable. */
  @FunctionalInterface
  interface Factory {
    ScalarFunction open(Context context);
  }
}
