package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.ObjectVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares values that are Java objects. */
final class ObjectComparer extends Comparer {
  private final Comparator<Object> comparator;

  /** Whether values that compare as equal are also {@link Object#equals}, which is quicker. */
  private final boolean consistent;

  private ObjectComparer(Comparator<Object> comparator, boolean consistent) {
    this.comparator = comparator;
    this.consistent = consistent;
  }

  static ObjectComparer decimals() {
    return new ObjectComparer(
        (a, b) -> DecimalVector.toDecimal(a).compareTo(DecimalVector.toDecimal(b)), false);
  }

  /** For strings and binaries. */
  static ObjectComparer natural() {
    return new ObjectComparer(ObjectComparer::compareNaturally, true);
  }

  @Override
  Vector newKeys() {
    return KeyType.Basic.OBJECT.newKeys();
  }

  @Override
  void compare(Vector left, ComparisonOperator comparison, Vector right, int step, byte[] truth) {
    @Nullable Object[] a = ((ObjectVector) left).values();
    @Nullable Object[] b = ((ObjectVector) right).values();
    if (consistent && comparison == ComparisonOperator.EQUAL) {
      for (int i = 0, count = left.size(); i < count; i++) {
        truth[i] = Objects.equals(a[i], b[i & step]) ? Truth.TRUE : Truth.FALSE;
      }
      return;
    }
    for (int i = 0, count = left.size(); i < count; i++) {
      Object x = a[i];
      Object y = b[i & step];
      truth[i] =
          x == null || y == null ? 0 : comparison.truth(Integer.signum(comparator.compare(x, y)));
    }
  }

  @SuppressWarnings("unchecked") // The planner pairs only values of one class.
  private static int compareNaturally(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }
}
