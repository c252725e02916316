package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function's loop over a batch. It has no state: its buffers are those of the operands. */
@FunctionalInterface
public interface Kernel {
  /** The results, by position. */
  Column apply(Operands operands);

  /** A loop for the usual values in their unboxed form. It raises no error. */
  @FunctionalInterface
  interface Partial {
    /** The results, or null if some value in the batch is not for this loop. */
    @Nullable Column tryApply(Operands operands);

    /** Leaves the other batches to Calcite's own function, with its results and its errors. */
    default Kernel orElse(BoxedFunction function) {
      Kernel boxed = boxed(function);
      return operands -> {
        Column results = tryApply(operands);
        return results != null ? results : boxed.apply(operands);
      };
    }
  }

  /** Calls a function of boxed values for each row in which none is NULL. */
  static Kernel boxed(BoxedFunction function) {
    return operands -> {
      List<@Nullable Object[]> columns = new ArrayList<>();
      for (int c = 0; c < operands.count(); c++) {
        columns.add(operands.objects(c));
      }
      Object[] arguments = new Object[columns.size()];
      @Nullable Object[] results = new Object[operands.size()];
      for (int i = 0; i < results.length; i++) {
        boolean known = true;
        for (int c = 0; c < arguments.length; c++) {
          Object value = columns.get(c)[i];
          if (value == null) {
            known = false;
          } else {
            arguments[c] = value;
          }
        }
        results[i] = known ? function.apply(arguments) : null;
      }
      return new ValueColumn(results);
    };
  }
}
