package dev.sieve.runtime.expr.list.membership;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An empty array as the list. Even a NULL key is not in it. */
record NoItems() implements Membership {
  @Override
  public String strategy() {
    return "EMPTY";
  }

  @Override
  public long bytes() {
    return 0;
  }

  @Override
  public byte test(@Nullable Object[] key) {
    return Truth.FALSE;
  }

  @Override
  public Condition.Evaluator newEvaluator(List<Integer> columns) {
    return (batch, truth) -> Arrays.fill(truth, 0, batch.size(), Truth.FALSE);
  }
}
