package dev.sieve.runtime.scan.arrow.column;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** How the buffers of one Arrow type become values in the {@linkplain DataType#form form} of it. */
public final class ColumnFormat {
  /** Arrow's null type, which has no buffers. */
  public static final ColumnFormat NULL = of(slice -> Column.NULL);

  public static final ColumnFormat BOOLEAN = of(BooleanColumn::new);

  private interface Reader {
    Column read(Slice slice, @Nullable DictionaryEntries entries);
  }

  private final Reader reader;

  private ColumnFormat(Reader reader) {
    this.reader = reader;
  }

  /** Words of {@code width} bytes. */
  public static ColumnFormat integers(int width, boolean signed, ValueType type) {
    return of(slice -> new IntegerColumn(slice, width, signed, type, null));
  }

  /** Longs in another unit. {@code convert} throws {@link ArithmeticException} to refuse. */
  public static ColumnFormat converted(LongUnaryOperator convert, ValueType type) {
    return of(slice -> new IntegerColumn(slice, Long.BYTES, true, type, convert));
  }

  public static ColumnFormat floats(int width) {
    return of(slice -> new FloatColumn(slice, width));
  }

  public static ColumnFormat decimals(int width, int scale) {
    return of(slice -> new DecimalColumn(slice, width, scale));
  }

  /** Strings or binaries with offsets of {@code offsetWidth} bytes. */
  public static ColumnFormat offsets(int offsetWidth, Decoding decoding) {
    return of(slice -> new OffsetBytesColumn(slice, offsetWidth, decoding));
  }

  public static ColumnFormat views(Decoding decoding) {
    return of(slice -> new ViewBytesColumn(slice, decoding));
  }

  public static ColumnFormat fixedBytes(int width, Decoding decoding) {
    return of(slice -> new FixedBytesColumn(slice, width, decoding));
  }

  /** Lists that lie end to end. Those of a map are its entries. */
  public static ColumnFormat lists(int offsetWidth, ColumnFormat items, boolean map) {
    return of(slice -> ListColumn.ofOffsets(slice, offsetWidth, items, map));
  }

  public static ColumnFormat listViews(int offsetWidth, ColumnFormat items) {
    return of(slice -> ListColumn.ofViews(slice, offsetWidth, items));
  }

  public static ColumnFormat fixedLists(int size, ColumnFormat items) {
    return of(slice -> ListColumn.ofSize(slice, size, items));
  }

  public static ColumnFormat structs(List<ColumnFormat> fields) {
    return of(slice -> new StructColumn(slice, fields));
  }

  /** Indices of {@code width} bytes into the dictionary that their array has. */
  public static ColumnFormat indices(int width, boolean signed) {
    return new ColumnFormat(
        (slice, entries) -> IndexColumn.encoding(slice, width, signed, requireNonNull(entries)));
  }

  Column read(Slice slice, @Nullable DictionaryEntries entries) {
    return reader.read(slice, entries);
  }

  private static ColumnFormat of(Function<Slice, Column> reader) {
    return new ColumnFormat((slice, entries) -> reader.apply(slice));
  }
}
