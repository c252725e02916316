package dev.sieve.runtime.expr.function;

import org.jspecify.annotations.Nullable;

/** A function of one row's boxed values, none of which is NULL. Threads share it. */
@FunctionalInterface
public interface BoxedFunction {
  @Nullable Object apply(Object[] arguments);
}
