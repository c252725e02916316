package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An expression that occurs more than once. An occurrence takes the values of an earlier one if
 * that has seen all of its rows, so sharing evaluates nothing that a guard excludes.
 *
 * <p>The earlier values travel in an extra last column, which {@link #startOn} adds to the batch.
 */
public final class Shared implements Expression {
  private final Expression expression;

  public Shared(Expression expression) {
    this.expression = expression;
  }

  /** The batch, with room for the values of shared expressions. */
  public static Batch startOn(Batch batch) {
    Column[] columns = Arrays.copyOf(batch.columns(), batch.columns().length + 1);
    columns[columns.length - 1] = new Results();
    return batch.withColumns(columns);
  }

  @Override
  public ValueType type() {
    return expression.type();
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> evaluators = expression.open(context);
    return () -> {
      Evaluator evaluator = evaluators.get();
      return batch -> {
        Map<Shared, Result> results = ((Results) batch.column(batch.columns().length - 1)).known;
        Result earlier = results.get(this);
        Values values = earlier == null ? null : earlier.restrictedTo(batch);
        if (values == null) {
          values = evaluator.evaluate(batch);
          results.put(this, new Result(batch, values));
        }
        return values;
      };
    };
  }

  private record Result(Batch batch, Values values) {
    /** The values for another selection, or null if it has a row that this one lacks. */
    @Nullable Values restrictedTo(Batch other) {
      int[] known = batch.rows();
      int[] wanted = other.rows();
      if (known == wanted && other.size() <= batch.size()) {
        return values;
      }
      int[] rows = new int[other.size()];
      int at = 0;
      for (int i = 0; i < rows.length; i++) {
        at = known == Batch.ALL ? wanted[i] : at;
        while (at < batch.size() && known[at] < wanted[i]) {
          at++;
        }
        if (at >= batch.size() || known[at] != wanted[i]) {
          return null;
        }
        rows[i] = values.rows()[at];
      }
      return new Values(values.column(), rows);
    }
  }

  private static final class Results extends Column {
    final Map<Shared, Result> known = new HashMap<>();

    @Override
    public @Nullable Object get(int row) {
      return null;
    }
  }
}
