package dev.sieve.runtime.expr.branch;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.ColumnMerger;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.InputColumn;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Positions;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CASE. Each condition sees only the rows that none before it took, and each result only the rows
 * that its condition took.
 *
 * @param otherwise the result for the remaining rows, or null if they are NULL
 */
public record Case(ValueType type, List<When> whens, @Nullable Expression otherwise)
    implements Expression {
  /** WHEN condition THEN result. */
  public record When(Condition condition, Expression result) {}

  @Override
  public Supplier<Evaluator> open(Context context) {
    List<Supplier<Condition.Evaluator>> conditions =
        whens.stream().map(when -> when.condition.open(context)).toList();
    List<Supplier<Evaluator>> results =
        Stream.concat(whens.stream().map(When::result), Stream.ofNullable(otherwise))
            .map(result -> result.open(context))
            .toList();
    // Numbers that are there already are quicker to overwrite than to pick out.
    boolean overwrites =
        type.compareTo(ValueType.DECIMAL) <= 0
            && (otherwise instanceof InputColumn
                || (otherwise instanceof Constant constant && constant.isLiteral()));
    return () ->
        new Chooser(
            type,
            overwrites,
            conditions.stream().map(Supplier::get).toList(),
            results.stream().map(Supplier::get).toList());
  }

  private static final class Chooser implements Evaluator {
    private final List<Condition.Evaluator> conditions;
    private final List<Evaluator> results;
    private final ColumnMerger merger;

    /** Whether ELSE is taken for all rows first. */
    private final boolean overwrites;

    private byte[] truth = new byte[0];
    private int[] chosen = new int[0];

    Chooser(
        ValueType type,
        boolean overwrites,
        List<Condition.Evaluator> conditions,
        List<Evaluator> results) {
      this.overwrites = overwrites;
      this.conditions = conditions;
      this.results = results;
      this.merger = new ColumnMerger(type);
    }

    @Override
    public Values evaluate(Batch batch) {
      if (truth.length < batch.size()) {
        truth = new byte[batch.size()];
        chosen = new int[batch.size()];
      }
      merger.clear();
      Batch rest = batch;
      // The positions in the batch of the rows that are left.
      Batch places = new Batch(batch.columns(), batch.size());
      int branches = overwrites ? conditions.size() : results.size();
      if (overwrites) {
        merger.add(results.get(branches).evaluate(batch), places);
      }
      for (int branch = 0; branch < branches; branch++) {
        int count = branch == conditions.size() ? rest.size() : choose(branch, rest);
        if (count == batch.size()) {
          return results.get(branch).evaluate(batch);
        }
        if (count > 0) {
          Batch taken = requireNonNull(rest.keep(chosen, count));
          merger.add(results.get(branch).evaluate(taken), placesOf(taken, batch, places));
        }
        if (count == rest.size()) {
          return Values.of(merger.merge(batch.size(), false));
        }
        if (count > 0 && branch + 1 < branches) {
          rest = requireNonNull(rest.keep(chosen, others(rest.size())));
          places = placesOf(rest, batch, places);
        }
      }
      return Values.of(merger.merge(batch.size(), !overwrites));
    }

    /** The positions in the whole batch of the rows that have just been chosen. */
    private Batch placesOf(Batch taken, Batch whole, Batch before) {
      return whole.rows() == Batch.ALL ? taken : requireNonNull(before.keep(chosen, taken.size()));
    }

    private int choose(int branch, Batch rows) {
      conditions.get(branch).evaluate(rows, truth);
      return Positions.of(truth, rows.size(), Truth.TRUE, chosen);
    }

    /** Chooses the rows for which the last condition was not TRUE. */
    private int others(int size) {
      int count = 0;
      for (int i = 0; i < size; i++) {
        chosen[count] = i;
        count += ~truth[i] & 1;
      }
      return count;
    }
  }
}
