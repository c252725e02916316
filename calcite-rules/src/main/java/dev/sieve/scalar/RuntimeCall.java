package dev.sieve.scalar;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.expr.function.Kernel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/**
 * An {@code SqlOperator} that Sieve's nodes compile to a call of a runtime function, which may hold
 * state such as a set. The function gets the operands boxed, in Calcite's internal form.
 */
public interface RuntimeCall {
  /** The function for one call. {@code owner} is the node whose expression it is part of. */
  ScalarFunction.Factory implement(RexCall call, RelNode owner);

  /**
   * The call as a condition over batches that have its operands in these columns, or null if only
   * generated code can call it.
   */
  default @Nullable Condition condition(RexCall call, List<Integer> columns, RelNode owner) {
    return null;
  }

  /** The call as a function of whole batches, or null if only generated code can call it. */
  default @Nullable Kernel kernel(RexCall call) {
    return null;
  }
}
