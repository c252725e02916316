package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.Context;
import org.jspecify.annotations.Nullable;

/**
 * Finds the smaller of two local inputs, by reading until one ends.
 *
 * <p>The input that the plan favours goes first, and if it keeps its promise the other is never
 * opened early. After that the inputs take turns, row for row, while they hold little. Beyond that
 * the favourite may hold four bytes for each of the other's, so what is held of the input that
 * loses stays a fraction of the build.
 */
final class SideRace {
  /**
   * An input holds little while it has no more than this, nor more than a sixteenth of the free
   * memory.
   */
  private static final long LITTLE_BYTES = 2 << 20;

  private static final int SHARE_OF_MEMORY = 16;
  private static final int FAVOURITE_BYTES_PER_BYTE = 4;

  /** A head start also ends when its rows prove wider than this. */
  private static final int WIDE_ROW_BYTES = 256;

  /** Under a LIMIT, a right input within both of these wins without a left row being read. */
  private static final int LIMITED_HEAD_START_ROWS = 1 << 16;

  private static final long LIMITED_HEAD_START_NANOS = 300_000_000;

  private final HashJoinOperator join;
  private final Side left;
  private final Side right;
  private final Context context;
  private final long little;
  private long leftNanos;
  private long rightNanos;

  SideRace(HashJoinOperator join, Side left, Side right, Context context) {
    this.join = join;
    this.left = left;
    this.right = right;
    this.context = context;
    this.little =
        Math.min(LITTLE_BYTES, context.execution().memory().available() / SHARE_OF_MEMORY);
  }

  /** The input that ended first, or the favourite if neither fits. */
  Side smaller() {
    boolean leftFavoured =
        left.input().headStart() > 0
            || (join.buildSide() == BuildSide.LEFT && right.input().headStart() == 0);
    Side favourite = leftFavoured ? left : right;
    Side other = leftFavoured ? right : left;
    if (join.buildSide() != BuildSide.SMALLER || favourite.input().headStart() > 0) {
      giveHeadStart(favourite);
    }
    while (!left.isDone() && !right.isDone()) {
      Side next = next(favourite, other);
      if (next == null) {
        return favourite;
      }
      long start = System.nanoTime();
      next.step();
      long took = System.nanoTime() - start;
      leftNanos += next == left ? took : 0;
      rightNanos += next == right ? took : 0;
    }
    return favourite.isDone() ? favourite : other;
  }

  /**
   * Whether more of an input would not fit. A query that may not spill gets no refusal but an
   * error, so it stops in time.
   */
  boolean isFull(Side side) {
    return side.isRefused()
        || (!context.settings().spill().enabled()
            && side.kept().bytes() > little
            && 2 * side.kept().bytes() > context.execution().memory().available());
  }

  /**
   * The right input's distinct keys may be few whatever its rows, so against those a left input
   * must also stay small.
   */
  private void giveHeadStart(Side favourite) {
    long rows =
        favourite.input().headStart() > 0 ? favourite.input().headStart() : Integer.MAX_VALUE;
    long bytes =
        favourite == left && right.kept().keys() != null
            ? FAVOURITE_BYTES_PER_BYTE * little
            : Math.max(little, rows * WIDE_ROW_BYTES);
    favourite.favour();
    while (!favourite.isDone()
        && !isFull(favourite)
        && favourite.kept().count() <= rows
        && favourite.kept().bytes() <= bytes) {
      favourite.step();
    }
  }

  private @Nullable Side next(Side favourite, Side other) {
    if (isFull(favourite) || isFull(other)) {
      return !isFull(favourite) ? favourite : !isFull(other) ? other : null;
    }
    if (favourite.kept().bytes() >= little) {
      return other.kept().bytes()
              < Math.max(little, favourite.kept().bytes() / FAVOURITE_BYTES_PER_BYTE)
          ? other
          : favourite;
    }
    if (other.kept().bytes() >= little) {
      return favourite;
    }
    return rightIsBehind() ? right : left;
  }

  /**
   * A LIMIT wants its rows soon, so there the inputs get equal time, and a slow one is hardly read.
   */
  private boolean rightIsBehind() {
    if (!context.limited()) {
      return right.kept().count() <= left.kept().count();
    }
    return (right.kept().count() <= LIMITED_HEAD_START_ROWS
            && rightNanos <= LIMITED_HEAD_START_NANOS)
        || rightNanos <= leftNanos;
  }
}
