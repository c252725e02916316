package dev.sieve.runtime.expr.branch;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.ColumnMerger;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Expression;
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
    return () ->
        new Chooser(
            type,
            conditions.stream().map(Supplier::get).toList(),
            results.stream().map(Supplier::get).toList());
  }

  private static final class Chooser implements Evaluator {
    private final List<Condition.Evaluator> conditions;
    private final List<Evaluator> results;
    private final ColumnMerger merger;
    private byte[] truth = new byte[0];
    private int[] chosen = new int[0];

    Chooser(ValueType type, List<Condition.Evaluator> conditions, List<Evaluator> results) {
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
      for (int branch = 0; branch < results.size(); branch++) {
        int count = branch == conditions.size() ? rest.size() : choose(branch, rest);
        if (count == batch.size()) {
          return results.get(branch).evaluate(batch);
        }
        if (count > 0) {
          merger.add(
              results.get(branch).evaluate(requireNonNull(rest.keep(chosen, count))),
              requireNonNull(places.keep(chosen, count)));
        }
        if (count == rest.size()) {
          return Values.of(merger.merge(batch.size(), false));
        }
        if (count > 0 && branch + 1 < results.size()) {
          int left = others(rest.size());
          Batch next = requireNonNull(rest.keep(chosen, left));
          places = batch.rows() == Batch.ALL ? next : requireNonNull(places.keep(chosen, left));
          rest = next;
        }
      }
      return Values.of(merger.merge(batch.size(), true));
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
