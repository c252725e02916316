package dev.sieve.runtime.join;

import dev.sieve.runtime.flow.Context;

/**
 * Finds the smaller of two inputs by reading both, always the one that is behind, until one ends.
 */
final class SideRace {
  /** Each side may keep this fraction of the query's memory before the race is called off. */
  private static final int SHARE_OF_MEMORY = 8;

  /** Under a LIMIT, a right input within both of these wins without a left row being read. */
  private static final int HEAD_START_ROWS = 1 << 16;

  private static final long HEAD_START_NANOS = 300_000_000;

  private SideRace() {}

  /**
   * If both inputs are large, the right one counts as smaller: it is the one Calcite would build.
   */
  static boolean leftIsSmaller(Side left, Side right, Context context) {
    long allowance = context.execution().memory().capacity() / SHARE_OF_MEMORY;

    while (!right.hasEnded() && !left.hasEnded()) {
      boolean leftHasRoom = left.rows().bytes() < allowance;
      boolean rightHasRoom = right.rows().bytes() < allowance;
      if (!leftHasRoom && !rightHasRoom) {
        return false;
      }
      boolean rightIsBehind =
          context.limited() ? isQuicker(right, left) : right.rows().size() <= left.rows().size();
      (rightHasRoom && (rightIsBehind || !leftHasRoom) ? right : left).sample();
    }
    return left.hasEnded();
  }

  /** A LIMIT wants its rows soon, so the inputs get equal time, and a slow one is hardly read. */
  private static boolean isQuicker(Side right, Side left) {
    return (right.rows().size() <= HEAD_START_ROWS && right.nanos() <= HEAD_START_NANOS)
        || right.nanos() <= left.nanos();
  }
}
