package dev.sieve.runtime.expr.branch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

@SuppressWarnings("NullAway") // Nothing here reads the context.
class ConjunctionTest {
  private static final int BATCHES = 100;
  private static final int SIZE = 64;

  @Test
  void aConjunctThatDropsRowsPassesOneThatDropsNone() {
    assertTrue(rowsSeenByTheFirst(true) < BATCHES * SIZE / 4);
  }

  @Test
  void aConjunctThatCanFailSeesTheSameRowsThroughout() {
    assertEquals(BATCHES * SIZE, rowsSeenByTheFirst(false));
  }

  private static int rowsSeenByTheFirst(boolean movable) {
    int[] seen = {0};
    Condition all =
        context ->
            () ->
                (batch, truth) -> {
                  seen[0] += batch.size();
                  Arrays.fill(truth, Truth.TRUE);
                };
    Condition one =
        context ->
            () ->
                (batch, truth) -> {
                  Arrays.fill(truth, Truth.UNKNOWN);
                  truth[0] = Truth.TRUE;
                };
    Stage.Step step =
        new Conjunction(
                List.of(
                    new Conjunction.Conjunct(all, movable), new Conjunction.Conjunct(one, true)))
            .openFilter(null)
            .get();
    for (int i = 0; i < BATCHES; i++) {
      assertEquals(1, step.apply(new Batch(new Column[0], SIZE)).size());
    }
    return seen[0];
  }
}
