package dev.sieve.runtime.expr;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.List;
import java.util.function.Supplier;

/**
 * AND or OR over batches. Each operand sees only the rows that those before it left undecided, so a
 * guard holds, and a row that a set has matched is compared with nothing else.
 *
 * @param decisive the truth value that settles a row: FALSE for AND, and TRUE for OR
 */
public record Junction(List<Condition> operands, byte decisive) implements Condition {
  @Override
  public Supplier<Condition.Evaluator> open(Context context) {
    List<Supplier<Condition.Evaluator>> opened =
        operands.stream().map(operand -> operand.open(context)).toList();
    return () -> new Evaluator(opened.stream().map(Supplier::get).toList(), decisive);
  }

  @Override
  public boolean threadSafe() {
    return operands.stream().allMatch(Condition::threadSafe);
  }

  /** Evaluates a junction for one stream. */
  public static final class Evaluator implements Condition.Evaluator {
    private final List<Condition.Evaluator> operands;
    private final byte decisive;
    private int[] undecided = new int[0];
    private byte[] next = new byte[0];

    public Evaluator(List<Condition.Evaluator> operands, byte decisive) {
      this.operands = operands;
      this.decisive = decisive;
    }

    @Override
    public void evaluate(Batch batch, byte[] truth) {
      if (next.length < batch.size()) {
        undecided = new int[batch.size()];
        next = new byte[batch.size()];
      }
      operands.get(0).evaluate(batch, truth);
      for (Condition.Evaluator operand : operands.subList(1, operands.size())) {
        int count = findUndecided(truth, batch.size());
        Batch rest = batch.keep(undecided, count);
        if (rest == null) {
          return;
        }
        operand.evaluate(rest, next);
        merge(truth, count);
      }
    }

    private int findUndecided(byte[] truth, int size) {
      int count = 0;
      for (int i = 0; i < size; i++) {
        undecided[count] = i;
        count += -(truth[i] ^ decisive) >>> 31;
      }
      return count;
    }

    /** The new value stands, unless the old one is UNKNOWN and the new one settles nothing. */
    private void merge(byte[] truth, int count) {
      for (int i = 0; i < count; i++) {
        if (truth[undecided[i]] != Truth.UNKNOWN || next[i] == decisive) {
          truth[undecided[i]] = next[i];
        }
      }
    }
  }
}
