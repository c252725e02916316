package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/** How the buffers of one Arrow type become the values that Calcite works with. */
public final class ColumnFormat {
  /** Arrow's null type, which has no buffers. */
  public static final ColumnFormat NULL = new ColumnFormat(slice -> Column.NULL);

  public static final ColumnFormat BOOLEAN = new ColumnFormat(BooleanColumn::new);

  private final Function<Slice, Column> reader;

  private ColumnFormat(Function<Slice, Column> reader) {
    this.reader = reader;
  }

  /** Signed words of {@code width} bytes that are Calcite's values as they stand. */
  public static ColumnFormat signed(int width, ValueType type) {
    return integers(width, true, new IntegerColumn.Meaning(null, type::box, type));
  }

  /** Unsigned words, which Calcite boxes in classes of its own choice. */
  public static ColumnFormat unsigned(int width, LongFunction<Object> box) {
    return integers(width, false, new IntegerColumn.Meaning(null, box, null));
  }

  /** Signed words in another unit. {@code convert} throws {@link ArithmeticException} to refuse. */
  public static ColumnFormat converted(int width, LongUnaryOperator convert, ValueType type) {
    return integers(width, true, new IntegerColumn.Meaning(convert, type::box, type));
  }

  public static ColumnFormat floats(int width) {
    return new ColumnFormat(slice -> new FloatColumn(slice, width));
  }

  /** Decimals that are stored with one scale, and given with another that is at least as large. */
  public static ColumnFormat decimals(int width, int storedScale, int scale) {
    return new ColumnFormat(slice -> new DecimalColumn(slice, width, storedScale, scale));
  }

  /** Strings or binaries with offsets of {@code offsetWidth} bytes. */
  public static ColumnFormat offsets(int offsetWidth, Decoding decoding) {
    return new ColumnFormat(slice -> new OffsetBytesColumn(slice, offsetWidth, decoding));
  }

  public static ColumnFormat views(Decoding decoding) {
    return new ColumnFormat(slice -> new ViewBytesColumn(slice, decoding));
  }

  public static ColumnFormat fixedBytes(int width, Decoding decoding) {
    return new ColumnFormat(slice -> new FixedBytesColumn(slice, width, decoding));
  }

  private static ColumnFormat integers(int width, boolean signed, IntegerColumn.Meaning meaning) {
    return new ColumnFormat(slice -> new IntegerColumn(slice, width, signed, meaning));
  }

  Column read(Slice slice) {
    return reader.apply(slice);
  }
}
