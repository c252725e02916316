package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.expr.EncodedColumn;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One of a few constant strings for each row, as a CASE gives that sorts rows into classes. They
 * stay a dictionary, so a grouping or a list looks at each once.
 *
 * @param choice gives the place of a row's label, and never NULL
 * @param labels one that is empty is NULL
 */
public record Labels(Expression choice, List<Optional<String>> labels) implements Expression {
  @Override
  public ValueType type() {
    return ValueType.TEXT;
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> choices = choice.open(context);
    int longest = labels.stream().mapToInt(label -> label.orElse("").length()).max().orElse(0);
    Column entries =
        new ValueColumn(labels.stream().map(label -> label.orElse(null)).toArray(), longest);
    return () -> {
      Evaluator evaluator = choices.get();
      LongVector chosen = new LongVector();
      return batch -> {
        evaluator.evaluate(batch).readInto(chosen, batch.size());
        long[] places = chosen.values();
        int[] indices = new int[batch.size()];
        for (int i = 0; i < indices.length; i++) {
          indices[i] = (int) places[i];
        }
        return Values.of(new EncodedColumn(entries, labels.size(), indices))
            .bounded(indices.length);
      };
    };
  }
}
