package dev.sieve.runtime.expr;

import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An expression that generated code evaluates row by row.
 *
 * @param code gives a run the generated object
 * @param functions what the code calls
 * @param state makes the objects that the code keeps, such as a compiled pattern or a seeded
 *     generator
 * @param threadSafe whether several threads may evaluate it at once, in any order
 */
public record RowExpression(
    Function<Context, RowCode> code,
    List<ScalarFunction.Factory> functions,
    List<Supplier<Object>> state,
    boolean threadSafe) {
  public Bound open(Context context) {
    ScalarFunction[] opened = new ScalarFunction[functions.size()];
    Arrays.setAll(opened, i -> functions.get(i).open(context));
    return new Bound(this, code.apply(context), opened, context.execution());
  }

  /** The expression in one run. */
  public static final class Bound {
    private static final Object[] NO_STATE = {};

    private final RowCode code;
    private final ScalarFunction[] functions;

    private final Execution execution;

    private final RowExpression expression;
    private final Map<Object, Object[]> states = new ConcurrentHashMap<>();

    private Bound(
        RowExpression expression, RowCode code, ScalarFunction[] functions, Execution execution) {
      this.expression = expression;
      this.execution = execution;
      this.code = code;
      this.functions = functions;
    }

    /**
     * The values of the selected rows, by row. A host's function may be slow, so it looks for a
     * stop.
     */
    @Nullable Object[] applyToAll(Batch batch) {
      @Nullable Object[] values = new Object[batch.extent()];
      Object[] state = state();
      long bytes = 0;
      for (int i = 0; i < batch.size(); i++) {
        int row = batch.rows()[i];
        values[row] = code.apply(batch.columns(), row, functions, state);
        bytes = OversizedBatch.add(bytes, values[row], batch.size(), expression.threadSafe);
        if ((i & 31) == 31) {
          execution.checkStop();
        }
      }
      return values;
    }

    /** Runs code that stores its own results, on the first rows of some columns. */
    public void run(Column[] columns, int count) {
      Object[] state = state();
      for (int row = 0; row < count; row++) {
        code.apply(columns, row, functions, state);
      }
    }

    public @Nullable Object apply(Column[] columns, int row) {
      return code.apply(columns, row, functions, state());
    }

    /** Threads that run at once each have their own. Otherwise one state sees all the rows. */
    private Object[] state() {
      return expression.state.isEmpty()
          ? NO_STATE
          : states.computeIfAbsent(
              expression.threadSafe ? Thread.currentThread() : this,
              owner -> expression.state.stream().map(Supplier::get).toArray());
    }
  }
}
