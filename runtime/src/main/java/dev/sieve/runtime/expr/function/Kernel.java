package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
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
    default Kernel orCall(UnaryOperator<Object> function) {
      return before(of(function));
    }

    default Kernel orCall(BinaryOperator<Object> function) {
      return before(of(function));
    }

    /** The same, for a function of any number of operands. */
    default Kernel orElse(BoxedFunction function) {
      return before(boxed(function));
    }

    private Kernel before(Kernel other) {
      return operands -> {
        Column results = tryApply(operands);
        return results != null ? results : other.apply(operands);
      };
    }
  }

  /** Calls a function for each value that is not NULL. */
  static Kernel of(UnaryOperator<Object> function) {
    return operands -> {
      ValueType type = operands.type(0);
      @Nullable Object[] values = operands.objects(0);
      long bytes = 0;
      for (int i = 0; i < values.length; i++) {
        Object a = values[i];
        if (a != null) {
          values[i] = function.apply(Operands.convert(a, type));
          bytes = OversizedBatch.add(bytes, values[i], values.length, true);
        }
      }
      return new ValueColumn(values);
    };
  }

  /** Calls a function for each pair of values of which neither is NULL. */
  static Kernel of(BinaryOperator<Object> function) {
    return operands -> {
      ValueType first = operands.type(0);
      ValueType second = operands.type(1);
      @Nullable Object[] values = operands.objects(0);
      @Nullable Object[] others = operands.objects(1);
      long bytes = 0;
      for (int i = 0; i < values.length; i++) {
        Object a = values[i];
        Object b = others[i];
        values[i] =
            a == null || b == null
                ? null
                : function.apply(Operands.convert(a, first), Operands.convert(b, second));
        bytes = OversizedBatch.add(bytes, values[i], values.length, true);
      }
      return new ValueColumn(values);
    };
  }

  /** Calls a function of any number of operands for each row in which none is NULL. */
  static Kernel boxed(BoxedFunction function) {
    return operands -> {
      List<@Nullable Object[]> columns = new ArrayList<>();
      for (int c = 0; c < operands.count(); c++) {
        columns.add(operands.objects(c));
      }
      Object[] arguments = new Object[columns.size()];
      @Nullable Object[] results = new Object[operands.size()];
      long bytes = 0;
      for (int i = 0; i < results.length; i++) {
        boolean known = true;
        for (int c = 0; c < arguments.length; c++) {
          Object value = columns.get(c)[i];
          if (value == null) {
            known = false;
          } else {
            arguments[c] = Operands.convert(value, operands.type(c));
          }
        }
        results[i] = known ? function.apply(arguments) : null;
        bytes = OversizedBatch.add(bytes, results[i], results.length, true);
      }
      return new ValueColumn(results);
    };
  }
}
