package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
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
    compare(a, comparison, b, step, count, truth);
    for (int i = 0; floats && i < count; i++) {
      if (a[i] == NAN || b[i & step] == NAN) {
        truth[i] = Truth.FALSE;
      }
    }
  }

  static void compare(
      long[] a, ComparisonOperator comparison, long[] b, int step, int count, byte[] truth) {
    for (int i = 0; i < count; i++) {
      truth[i] = comparison.truth(isLess(b[i & step], a[i]) - isLess(a[i], b[i & step]));
    }
  }

  @Override
  Test within(List<Limit> limits) {
    Span span = floats ? new Span(Long.MIN_VALUE, NAN - 1) : Span.ALL;
    for (Limit limit : limits) {
      long value = ((LongVector) limit.value()).values()[0];
      span =
          floats && value == NAN
              ? Span.NONE
              : span.limited(limit.comparison(), BigDecimal.valueOf(value));
    }
    Span wanted = span;
    return (keys, truth) -> wanted.test(((LongVector) keys).values(), keys.size(), truth);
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
