package dev.sieve.runtime.join;

import dev.sieve.runtime.scan.rows.RowInput;

/**
 * What a join must know about the sources of an input before it reads them out of turn.
 *
 * @param pace how long a row may take
 * @param keepable whether the used values stay as they are when the next row is read. A host's own
 *     objects may not
 * @param columnar whether a scan beneath gains from a filter by not reading its other columns
 * @param plainScan whether opening the input reads no row
 */
public record InputTraits(
    RowInput.Pace pace, Location location, boolean keepable, boolean columnar, boolean plainScan) {
  /** A local input whose rows are at hand. */
  public static final InputTraits PLAIN =
      new InputTraits(RowInput.Pace.AT_HAND, Location.LOCAL, true, false, false);

  /** Where the rows come from. */
  public enum Location {
    LOCAL,
    /** Some come from a remote system, so the input may hold a connection until it ends. */
    REMOTE,
    /** All do, and the input may be closed and read again from its start. */
    REOPENABLE
  }

  boolean isRemote() {
    return location != Location.LOCAL;
  }
}
