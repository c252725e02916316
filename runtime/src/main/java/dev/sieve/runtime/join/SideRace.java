package dev.sieve.runtime.join;

import dev.sieve.runtime.flow.Context;

/**
 * Finds the smaller of two inputs by reading both, always the one that is behind, until one ends.
 */
final class SideRace {
  /** Each side may keep this fraction of the query's memory before the race is called off. */
  private static final int SHARE_OF_MEMORY = 8;

  /** Under a LIMIT, a right input of up to this many rows wins without a left row being read. */
  private static final int HEAD_START = 1 << 16;

  private SideRace() {}

  /**
   * If both inputs are large, the right one counts as smaller: it is the one Calcite would build.
   */
  static boolean leftIsSmaller(Side left, Side right, Context context) {
    long allowance = context.execution().memory().capacity() / SHARE_OF_MEMORY;
    int headStart = context.limited() ? HEAD_START : 0;
    while (!right.hasEnded() && !left.hasEnded()) {
      boolean leftHasRoom = left.rows().bytes() < allowance;
      boolean rightHasRoom = right.rows().bytes() < allowance;
      if (!leftHasRoom && !rightHasRoom) {
        return false;
      }
      boolean rightIsBehind = right.rows().size() <= Math.max(headStart, left.rows().size());
      (rightHasRoom && (rightIsBehind || !leftHasRoom) ? right : left).sample();
    }
    return left.hasEnded();
  }
}
