package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;

/**
 * Finds the smaller of two inputs by reading both, always the one that is behind, until one ends.
 * An input that has used up its share of memory waits for the other.
 */
final class SideRace {
  /** Each input may take this fraction of the query's memory. */
  private static final int SHARE_OF_MEMORY = 8;

  /** Under a LIMIT, a right input within both of these wins without a left row being read. */
  private static final int HEAD_START_ROWS = 1 << 16;

  private static final long HEAD_START_NANOS = 300_000_000;

  private final Runner left;
  private final Runner right;
  private final Context context;

  /** Creates a race in which the left input keeps its rows, and the right feeds an intake. */
  SideRace(Side left, Side right, Intake rightIntake, Context context) {
    this.left = new Runner(left, Intake.of(left.rows()));
    this.right = new Runner(right, rightIntake);
    this.context = context;
  }

  /** The memory that each input may take. */
  static long allowance(Context context) {
    return context.execution().memory().capacity() / SHARE_OF_MEMORY;
  }

  /**
   * Runs the race. If both inputs are large, the one with fewer rows by statistics counts as
   * smaller, and else the right, which is the one that Calcite would build.
   */
  boolean leftIsSmaller(boolean leftHasFewerRows) {
    long allowance = allowance(context);
    while (!right.isDone() && !left.isDone()) {
      boolean leftHasRoom = left.intake.bytes() < allowance;
      boolean rightHasRoom = right.intake.bytes() < allowance;
      if (!leftHasRoom && !rightHasRoom) {
        return leftHasFewerRows;
      }
      (!leftHasRoom || (rightHasRoom && !leftHasFewerRows && rightIsBehind()) ? right : left)
          .step();
    }
    return left.isDone();
  }

  /**
   * A LIMIT wants its rows soon, so there the inputs get equal time, and a slow one is hardly read.
   */
  private boolean rightIsBehind() {
    if (!context.limited()) {
      return right.rows <= left.rows;
    }
    return (right.rows <= HEAD_START_ROWS && right.nanos <= HEAD_START_NANOS)
        || right.nanos <= left.nanos;
  }

  private static final class Runner {
    final Side side;
    final Intake intake;
    long rows;
    long nanos;

    Runner(Side side, Intake intake) {
      this.side = side;
      this.intake = intake;
    }

    boolean isDone() {
      return side.hasEnded() || intake.isComplete();
    }

    void step() {
      long start = System.nanoTime();
      Batch batch = side.sample();
      nanos += System.nanoTime() - start;
      if (batch != null) {
        intake.add(batch);
        rows += batch.size();
      }
    }
  }
}
