package dev.sieve.runtime.expr.branch;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.Junction;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The AND of a filter's conjuncts. Each sees only the rows that passed those before it.
 *
 * <p>A stream measures its conjuncts, and tries first those that drop the most rows for their time.
 * A conjunct that can fail keeps its place, and no other passes it. So it sees the same rows in any
 * order, and whether the query fails does not depend on the clock.
 */
public record Conjunction(List<Conjunct> conjuncts) implements Condition {
  /** Batches between two sortings, which is enough to even out the noise of a timer. */
  private static final int BATCHES_PER_ROUND = 4;

  /** Reading the clock takes as long as a cheap test of this many rows. */
  private static final int ROWS_WORTH_TIMING = 32;

  /** The weight that the earlier rounds keep, so that a slow start is soon forgotten. */
  private static final double DECAY = 0.5;

  /**
   * One of the conjuncts.
   *
   * @param movable whether it raises no error and has no side effect
   */
  public record Conjunct(Condition condition, boolean movable) {}

  @Override
  public Supplier<Evaluator> open(Context context) {
    return new Junction(conjuncts.stream().map(Conjunct::condition).toList(), Truth.FALSE)
        .open(context);
  }

  @Override
  public @Nullable ValueTest partialTest(Context context) {
    return conjuncts.stream()
        .takeWhile(Conjunct::movable)
        .map(conjunct -> conjunct.condition.partialTest(context))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean threadSafe() {
    return conjuncts.stream().allMatch(conjunct -> conjunct.condition.threadSafe());
  }

  @Override
  public Supplier<Stage.Step> openFilter(Context context) {
    List<Supplier<Stage.Step>> opened =
        conjuncts.stream().map(conjunct -> conjunct.condition.openFilter(context)).toList();
    return () -> {
      Measured[] steps = new Measured[opened.size()];
      Arrays.setAll(steps, i -> new Measured(opened.get(i).get(), conjuncts.get(i).movable));
      return new Chain(steps);
    };
  }

  private static final class Measured {
    final Stage.Step step;
    final boolean movable;
    double nanos;
    double dropped;

    Measured(Stage.Step step, boolean movable) {
      this.step = step;
      this.movable = movable;
    }

    /** One that has dropped no row goes last. */
    double nanosPerDroppedRow() {
      return dropped == 0 ? Double.POSITIVE_INFINITY : nanos / dropped;
    }
  }

  private static final class Chain implements Stage.Step {
    private final Measured[] steps;
    private int batches;

    Chain(Measured[] steps) {
      this.steps = steps;
    }

    @Override
    public @Nullable Batch apply(Batch batch) {
      Batch rest = batch;
      if (batch.size() < ROWS_WORTH_TIMING) {
        for (int i = 0; i < steps.length && rest != null; i++) {
          rest = steps[i].step.apply(rest);
        }
        return rest;
      }
      if (++batches % BATCHES_PER_ROUND == 0) {
        reorder();
      }
      long start = System.nanoTime();
      for (int i = 0; i < steps.length && rest != null; i++) {
        int before = rest.size();
        rest = steps[i].step.apply(rest);
        long end = System.nanoTime();
        steps[i].nanos += (double) (end - start);
        steps[i].dropped += before - (rest == null ? 0 : rest.size());
        start = end;
      }
      return rest;
    }

    private void reorder() {
      int from = 0;
      for (int to = 0; to <= steps.length; to++) {
        if (to == steps.length || !steps[to].movable) {
          Arrays.sort(steps, from, to, Comparator.comparingDouble(Measured::nanosPerDroppedRow));
          from = to + 1;
        }
      }
      for (Measured step : steps) {
        step.nanos *= DECAY;
        step.dropped *= DECAY;
      }
    }
  }
}
