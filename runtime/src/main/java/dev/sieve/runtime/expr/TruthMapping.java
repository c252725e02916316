package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Truth;
import java.util.function.Supplier;

/** NOT, or a test such as IS NOT FALSE: gives the result for each truth value of the operand. */
public record TruthMapping(Condition operand, byte ifFalse, byte ifTrue, byte ifUnknown)
    implements Condition {
  public static TruthMapping not(Condition operand) {
    return new TruthMapping(operand, Truth.TRUE, Truth.FALSE, Truth.UNKNOWN);
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> evaluators = operand.open(context);
    byte[] results = new byte[3];
    results[Truth.FALSE] = ifFalse;
    results[Truth.TRUE] = ifTrue;
    results[Truth.UNKNOWN] = ifUnknown;
    return () -> {
      Evaluator evaluator = evaluators.get();
      return (batch, truth) -> {
        evaluator.evaluate(batch, truth);
        for (int i = 0, count = batch.size(); i < count; i++) {
          truth[i] = results[truth[i]];
        }
      };
    };
  }

  @Override
  public boolean threadSafe() {
    return operand.threadSafe();
  }
}
