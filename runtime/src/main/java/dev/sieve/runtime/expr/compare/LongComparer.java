package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Compares 64-bit keys without branches, since a filter's outcome is often unpredictable. An
 * unsigned or floating-point number becomes a signed integer that sorts as it does.
 */
final class LongComparer extends Comparer {
  private static final long NAN = Long.MAX_VALUE;

  private final LongVector.Reader reader;
  private final boolean floats;

  private LongComparer(LongVector.Reader reader, boolean floats) {
    this.reader = reader;
    this.floats = floats;
  }

  static LongComparer signed() {
    return new LongComparer(Column::readLongs, false);
  }

  static LongComparer unsigned() {
    return new LongComparer(LongComparer::readUnsigned, false);
  }

  static LongComparer floats() {
    return new LongComparer(LongComparer::readFloats, true);
  }

  @Override
  Vector newKeys() {
    return new LongVector(reader);
  }

  @Override
  void compare(Vector left, ComparisonOperator comparison, Vector right, int step, byte[] truth) {
    long[] a = ((LongVector) left).values();
    long[] b = ((LongVector) right).values();
    int count = left.size();
    for (int i = 0; i < count; i++) {
      truth[i] = comparison.truth(isLess(b[i & step], a[i]) - isLess(a[i], b[i & step]));
    }
    for (int i = 0; floats && i < count; i++) {
      if (a[i] == NAN || b[i & step] == NAN) {
        truth[i] = Truth.FALSE;
      }
    }
  }

  /** Any limits come down to one closed range, and that to one test of a sign a key. */
  @Override
  Test within(List<Limit> limits) {
    long min = Long.MIN_VALUE;
    long max = floats ? NAN - 1 : Long.MAX_VALUE;
    boolean empty = false;
    for (Limit limit : limits) {
      long value = ((LongVector) limit.value()).values()[0];
      ComparisonOperator comparison = limit.comparison();
      int gap = 1 - comparison.truth(0);
      empty |= floats && value == NAN;
      if (comparison.truth(-1) == Truth.FALSE) {
        empty |= value + gap < value;
        min = Math.max(min, value + gap);
      }
      if (comparison.truth(1) == Truth.FALSE) {
        empty |= value - gap > value;
        max = Math.min(max, value - gap);
      }
    }
    if (empty || min > max) {
      return (keys, truth) -> Arrays.fill(truth, 0, keys.size(), Truth.FALSE);
    }
    if (min == Long.MIN_VALUE && max == Long.MAX_VALUE) {
      return (keys, truth) -> Arrays.fill(truth, 0, keys.size(), Truth.TRUE);
    }
    // A span that overflows is tested as its complement, which wraps round from max to min.
    return max - min >= 0
        ? new Span(min, max - min, Truth.TRUE)
        : new Span(max + 1, min - max - 2, Truth.FALSE);
  }

  /**
   * Gives the keys from {@code first} to {@code first + span} one truth, and the rest the other.
   */
  private record Span(long first, long span, byte inside) implements Test {
    @Override
    public void apply(Vector keys, byte[] truth) {
      long[] values = ((LongVector) keys).values();
      for (int i = 0, count = keys.size(); i < count; i++) {
        long offset = values[i] - first;
        truth[i] = (byte) (((offset | (span - offset)) >>> 63) ^ inside);
      }
    }
  }

  /** 1 if {@code a < b}, else 0. */
  private static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }

  private static void readUnsigned(Column column, int[] rows, int count, LongVector into) {
    column.readLongs(rows, count, into);
    long[] keys = into.values();
    for (int i = 0; i < count; i++) {
      keys[i] ^= Long.MIN_VALUE;
    }
  }

  private static void readFloats(Column column, int[] rows, int count, LongVector into) {
    column.readDoubles(rows, count, into);
    long[] keys = into.values();
    long infinity = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
    for (int i = 0; i < count; i++) {
      long sign = keys[i] >> 63;
      long magnitude = keys[i] & Long.MAX_VALUE;
      keys[i] = magnitude > infinity ? NAN : (magnitude ^ sign) - sign;
    }
  }
}
