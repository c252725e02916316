package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Applies an evaluator to the batches of one stream, and keeps the rows with one truth value. */
public final class Selector implements Stage.Step {
  private final Condition.Evaluator evaluator;
  private final byte wanted;
  private byte[] truth = new byte[0];
  private int[] scratch = new int[0];

  public Selector(Condition.Evaluator evaluator, byte wanted) {
    this.evaluator = evaluator;
    this.wanted = wanted;
  }

  @Override
  public @Nullable Batch apply(Batch batch) {
    if (truth.length < batch.size()) {
      truth = new byte[batch.size()];
      scratch = new int[batch.size()];
    }
    evaluator.evaluate(batch, truth);
    return batch.where(truth, wanted, scratch);
  }
}
