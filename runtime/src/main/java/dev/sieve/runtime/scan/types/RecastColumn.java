package dev.sieve.runtime.scan.types;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The integers of another column, as another type, and perhaps in another unit. */
final class RecastColumn extends BoxedColumn {
  private final @Nullable LongUnaryOperator changeUnit;
  private final ValueType type;

  RecastColumn(
      Column base,
      @Nullable LongUnaryOperator changeUnit,
      ValueType type,
      UnaryOperator<Object> convert) {
    super(base, convert);
    this.changeUnit = changeUnit;
    this.type = type;
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    base.readLongs(rows, count, into);
    if (changeUnit != null) {
      long[] values = into.values();
      byte[] nulls = into.nulls();
      for (int i = 0; i < count; i++) {
        // The word under a NULL may be anything, so it is replaced by zero.
        values[i] = changeUnit.applyAsLong(values[i] & (nulls[i] - 1));
      }
    }
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (changeUnit == null && type != ValueType.OBJECT) {
      base.readDecimals(rows, count, into);
    } else {
      super.readDecimals(rows, count, into);
    }
  }

  @Override
  public ValueType type() {
    return type;
  }
}
