package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ObjectVector;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Compares values that are Java objects. */
final class ObjectComparer extends Comparer {
  private final Comparator<Object> comparator;

  ObjectComparer(Comparator<Object> comparator) {
    this.comparator = comparator;
  }

  @Override
  Vector newKeys() {
    return KeyType.Basic.OBJECT.newKeys();
  }

  @Override
  void compare(Vector left, ComparisonOperator comparison, Vector right, int step, byte[] truth) {
    @Nullable Object[] a = ((ObjectVector) left).values();
    @Nullable Object[] b = ((ObjectVector) right).values();
    for (int i = 0, count = left.size(); i < count; i++) {
      Object x = a[i];
      Object y = b[i & step];
      truth[i] =
          x == null || y == null ? 0 : comparison.truth(Integer.signum(comparator.compare(x, y)));
    }
  }

  static int compareDecimals(Object a, Object b) {
    return decimal(a).compareTo(decimal(b));
  }

  @SuppressWarnings("unchecked") // The planner pairs only values of one class.
  static int compareNaturally(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }

  private static BigDecimal decimal(Object number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }
}
