package dev.sieve.runtime.expr.compare;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Constant;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Truth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * LIKE with a constant pattern.
 *
 * @param pattern the pattern, and its escape character if it has one
 * @param calcite LIKE of a string and those constants, for what {@link LikePattern} declines
 */
public record LikeCondition(
    Expression operand, List<Constant> pattern, BiPredicate<String, List<String>> calcite)
    implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Expression.Evaluator> evaluators = operand.open(context);
    Supplier<Optional<LikePattern>> parsed = Suppliers.memoize(() -> parse(context));
    return () -> {
      Expression.Evaluator evaluator = evaluators.get();
      BytesVector bytes = new BytesVector();
      return (batch, truth) -> {
        Values values = evaluator.evaluate(batch);
        LikePattern like = parsed.get().orElse(null);
        int count = batch.size();
        if (like == null) {
          Arrays.fill(truth, 0, count, Truth.UNKNOWN);
        } else if (values.isBoxed() ? like.prefersBytes() : like.takesBytes()) {
          values.readInto(bytes, count);
          for (int i = 0; i < count; i++) {
            truth[i] = like.matches(bytes, i) ? Truth.TRUE : Truth.FALSE;
          }
          Truth.unknownWhereNull(truth, bytes);
        } else {
          @Nullable Object[] strings = values.objects(count);
          for (int i = 0; i < count; i++) {
            Object text = strings[i];
            truth[i] =
                text == null
                    ? Truth.UNKNOWN
                    : like.matches(text.toString()) ? Truth.TRUE : Truth.FALSE;
          }
        }
      };
    };
  }

  /** Is empty if the pattern or the escape character is NULL. */
  private Optional<LikePattern> parse(Context context) {
    List<String> texts = new ArrayList<>();
    for (Constant constant : pattern) {
      Object value = constant.value(context);
      if (value == null) {
        return Optional.empty();
      }
      texts.add(value.toString());
    }
    return Optional.of(
        new LikePattern(
            texts.get(0),
            texts.size() > 1 ? texts.get(1) : null,
            text -> calcite.test(text, texts)));
  }
}
