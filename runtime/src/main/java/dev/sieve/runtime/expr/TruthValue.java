package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.TruthColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Supplier;

/** A condition as a BOOLEAN value. */
public record TruthValue(Condition condition) implements Expression {
  /** A BOOLEAN value as a condition. */
  public static Condition asCondition(Expression value) {
    if (value instanceof TruthValue wrapped) {
      return wrapped.condition;
    }
    return new IsTrue(value);
  }

  /** The condition that a BOOLEAN value is. */
  public record IsTrue(Expression value) implements Condition {
    @Override
    public Supplier<Condition.Evaluator> open(Context context) {
      Supplier<Expression.Evaluator> evaluators = value.open(context);
      return () -> {
        Expression.Evaluator evaluator = evaluators.get();
        LongVector flags = new LongVector();
        return (batch, truth) -> {
          evaluator.evaluate(batch).readInto(flags, batch.size());
          long[] values = flags.values();
          for (int i = 0, count = batch.size(); i < count; i++) {
            truth[i] = values[i] == 0 ? Truth.FALSE : Truth.TRUE;
          }
          Truth.unknownWhereNull(truth, flags);
        };
      };
    }
  }

  @Override
  public ValueType type() {
    return ValueType.BOOLEAN;
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Condition.Evaluator> evaluators = condition.open(context);
    return () -> {
      Condition.Evaluator evaluator = evaluators.get();
      return batch -> {
        byte[] truth = new byte[batch.size()];
        evaluator.evaluate(batch, truth);
        return Values.of(new TruthColumn(truth));
      };
    };
  }
}
