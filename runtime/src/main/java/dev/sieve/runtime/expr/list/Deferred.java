package dev.sieve.runtime.expr.list;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An item whose value is known only when the statement runs. Its text is for plans and errors. */
public interface Deferred {
  /** The value, given the statement's parameters and other variables by name. */
  @Nullable Object value(Function<String, @Nullable Object> variables);
}
