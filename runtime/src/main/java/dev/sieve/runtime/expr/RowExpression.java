package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression that generated code evaluates row by row.
 *
 * @param code where a run finds the generated object
 * @param functions what the code calls
 * @param threadSafe whether several threads may evaluate it at once, in any order
 */
public record RowExpression(
    Context.Slot<RowCode> code, List<ScalarFunction.Factory> functions, boolean threadSafe) {
  public Bound open(Context context) {
    ScalarFunction[] opened = new ScalarFunction[functions.size()];
    Arrays.setAll(opened, i -> functions.get(i).open(context));
    return new Bound(context.get(code), opened, context.execution());
  }

  /** The expression in one run. */
  public static final class Bound {
    private final RowCode code;
    private final ScalarFunction[] functions;

    private final Execution execution;

    private Bound(RowCode code, ScalarFunction[] functions, Execution execution) {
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
      for (int i = 0; i < batch.size(); i++) {
        int row = batch.rows()[i];
        values[row] = apply(batch.columns(), row);
        if ((i & 31) == 31) {
          execution.checkStop();
        }
      }
      return values;
    }

    public @Nullable Object apply(Column[] columns, int row) {
      return code.apply(columns, row, functions);
    }
  }
}
