package dev.sieve.runtime.expr;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One value in every row. A string counts as boxed, and is as cheap to read as bytes. */
final class ConstantColumn extends Column {
  private final @Nullable Object value;
  private final ValueType type;

  /** The unscaled value of a decimal, or the bytes of a string or a binary. */
  private final long unscaled;

  /** Null if they are too long to keep twice. */
  private final byte @Nullable [] bytes;

  ConstantColumn(ValueType declared, @Nullable Object value) {
    this.value = value;
    boolean string = declared == ValueType.TEXT || declared == ValueType.BINARY;
    boolean wide = value instanceof BigDecimal d && d.precision() > DecimalVector.NARROW_DIGITS;
    this.type = string || wide ? ValueType.OBJECT : declared;
    this.unscaled = value instanceof BigDecimal decimal ? decimal.unscaledValue().longValue() : 0;
    this.bytes =
        ObjectSizes.ofContents(value) > Constant.LONG_BYTES && string
            ? null
            : string && value != null ? BytesVector.encode(value) : new byte[0];
  }

  @Override
  public @Nullable Object get(int row) {
    return value;
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    Arrays.fill(into.values(), 0, count, value == null ? 0 : LongVector.toLong(value));
    markNulls(count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    double number = value instanceof Number boxed ? boxed.doubleValue() : 0;
    Arrays.fill(into.values(), 0, count, Double.doubleToRawLongBits(number));
    markNulls(count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (type != ValueType.DECIMAL) {
      super.readDecimals(rows, count, into);
      return;
    }
    Arrays.fill(into.unscaled(), 0, count, unscaled);
    into.setScale(value instanceof BigDecimal decimal ? decimal.scale() : 0);
    markNulls(count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    byte[] encoded = bytes == null ? BytesVector.encode(requireNonNull(value)) : bytes;
    into.set(0, encoded, 0, encoded.length);
    Arrays.fill(into.starts(), 0, count, into.starts()[0]);
    Arrays.fill(into.ends(), 0, count, into.ends()[0]);
    markNulls(count, into);
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    Arrays.fill(into, offset, offset + count, value);
  }

  @Override
  public ValueType type() {
    return type;
  }

  private void markNulls(int count, Vector into) {
    if (value == null) {
      Arrays.fill(into.writeNulls(), 0, count, (byte) 1);
    }
  }

  @Override
  public long maxBytes() {
    return ObjectSizes.ofContents(value);
  }
}
