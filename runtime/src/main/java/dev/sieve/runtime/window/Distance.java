package dev.sieve.runtime.window;

import com.google.common.math.LongMath;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.util.function.ToIntFunction;
import org.apache.calcite.avatica.util.DateTimeUtils;

/** How RANGE adds an offset to a sort key. No sum overflows, and a time does not pass midnight. */
public enum Distance {
  /** Integers and decimals, and all that counts milliseconds or months as its offset does. */
  EXACT,
  FLOAT,
  /** Days, with an offset of milliseconds or of months. */
  DATE,
  /** Milliseconds, with an offset of milliseconds or of months. */
  TIMESTAMP;

  /** Returns how another key compares with the key that is an offset above or {@code below} one. */
  ToIntFunction<Object> from(Object key, Number offset, boolean below, boolean inMonths) {
    if (this == FLOAT) {
      double moved = (Double) key + (below ? -offset.doubleValue() : offset.doubleValue()) + 0.0;
      return other -> Double.compare((Double) other, moved);
    } else if (this == EXACT
        && !(key instanceof Long && (offset instanceof Integer || offset instanceof Long))) {
      BigDecimal step = DecimalVector.toDecimal(offset);
      BigDecimal moved = DecimalVector.toDecimal(key).add(below ? step.negate() : step);
      return other -> DecimalVector.toDecimal(other).compareTo(moved);
    }
    long unit = this == DATE ? DateTimeUtils.MILLIS_PER_DAY : 1;
    long start = (Long) key * unit;
    long step = below ? -offset.longValue() : offset.longValue();
    long moved =
        inMonths && this != EXACT ? DateTimeUtils.addMonths(start, (int) step) : start + step;
    if (!inMonths && moved != LongMath.saturatedAdd(start, step)) {
      return other -> below ? 1 : -1;
    }
    return other -> Long.compare((Long) other * unit, moved);
  }
}
