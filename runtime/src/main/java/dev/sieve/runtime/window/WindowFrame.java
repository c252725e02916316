package dev.sieve.runtime.window;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of its partition a row's functions see.
 *
 * @param distance how RANGE measures its offsets, or null for ROWS
 */
public record WindowFrame(
    @Nullable Distance distance, Bound lower, Bound upper, Exclusion exclusion) {
  /** Where a frame begins or ends, seen from the current row. */
  public enum Reach {
    UNBOUNDED,
    CURRENT_ROW,
    PRECEDING,
    FOLLOWING
  }

  /**
   * One end of a frame.
   *
   * @param offset the column that says how far PRECEDING or FOLLOWING reaches
   * @param inMonths whether that is an interval of months
   */
  public record Bound(Reach reach, int offset, boolean inMonths) {}

  /** What is left out around the current row. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    TIES,
    GROUP
  }

  /** The frame of all rows of the partition. */
  public static final WindowFrame WHOLE =
      new WindowFrame(
          null,
          new Bound(Reach.UNBOUNDED, -1, false),
          new Bound(Reach.UNBOUNDED, -1, false),
          Exclusion.NO_OTHERS);
}
