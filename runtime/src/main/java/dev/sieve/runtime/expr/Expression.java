package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Supplier;

/** A scalar expression over batches. It is part of a prepared plan, and so immutable. */
public interface Expression {
  /** The class of its SQL type's values. A batch may hold them in this form, or boxed. */
  ValueType type();

  /** Does what one run needs once, and returns the means to give each stream an evaluator. */
  Supplier<Evaluator> open(Context context);

  /** Evaluates an expression for one stream. */
  @FunctionalInterface
  interface Evaluator {
    /** The values for the selected rows, and for no others. They last until the next call. */
    Values evaluate(Batch batch);
  }
}
