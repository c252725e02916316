package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/** SQL's three truth values as bytes, and the one place that turns membership into them. */
public final class Truth {
  public static final byte FALSE = 0;
  public static final byte TRUE = 1;
  public static final byte UNKNOWN = 2;

  private Truth() {}

  /**
   * The value of {@code key IN (members)} for a non-empty collection of members.
   *
   * @param found whether a member equals the key; ignored if the key is NULL
   */
  public static byte ofMembership(boolean found, boolean keyIsNull, boolean membersHaveNull) {
    if (found && !keyIsNull) {
      return TRUE;
    }
    return keyIsNull || membersHaveNull ? UNKNOWN : FALSE;
  }

  /** Applies {@link #ofMembership(boolean, boolean, boolean)} in place to hits of 0 or 1. */
  public static void ofMembership(byte[] hits, Vector keys, boolean membersHaveNull) {
    int count = keys.size();
    if (membersHaveNull) {
      for (int i = 0; i < count; i++) {
        hits[i] = (byte) (UNKNOWN - hits[i]);
      }
    }
    unknownWhereNull(hits, keys);
  }

  /** Sets the result of each NULL key to UNKNOWN. */
  public static void unknownWhereNull(byte[] truth, Vector keys) {
    if (keys.hasNulls()) {
      byte[] nulls = keys.nulls();
      for (int i = 0, count = keys.size(); i < count; i++) {
        truth[i] = (byte) ((truth[i] & (nulls[i] - 1)) | (nulls[i] << 1));
      }
    }
  }

  public static byte not(byte truth) {
    return (byte) (truth ^ (~truth >> 1 & 1));
  }

  /** Negates in place. */
  public static void not(byte[] truth, int count) {
    for (int i = 0; i < count; i++) {
      truth[i] = not(truth[i]);
    }
  }

  /** Turns UNKNOWN into TRUE, in place. */
  public static void isNotFalse(byte[] truth, int count) {
    for (int i = 0; i < count; i++) {
      truth[i] = (byte) ((truth[i] | truth[i] >> 1) & 1);
    }
  }

  /** Converts a nullable {@link Boolean}. */
  public static byte of(@Nullable Object value) {
    if (value == null) {
      return UNKNOWN;
    }
    return (Boolean) value ? TRUE : FALSE;
  }

  public static @Nullable Boolean toBoolean(byte truth) {
    return truth == UNKNOWN ? null : Boolean.valueOf(truth == TRUE);
  }
}
