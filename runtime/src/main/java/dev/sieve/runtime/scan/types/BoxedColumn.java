package dev.sieve.runtime.scan.types;

import dev.sieve.runtime.vector.Column;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values of another column, each converted as an object. Subclasses add bulk reads. */
class BoxedColumn extends Column {
  final Column base;
  private final UnaryOperator<Object> convert;

  BoxedColumn(Column base, UnaryOperator<Object> convert) {
    this.base = base;
    this.convert = convert;
  }

  @Override
  public final @Nullable Object get(int row) {
    Object value = base.get(row);
    return value == null ? null : convert.apply(value);
  }

  @Override
  public long maxBytes() {
    return base.maxBytes();
  }

  @Override
  public long bytes(int[] rows, int count) {
    return base.bytes(rows, count);
  }

  @Override
  public final void readNulls(int[] rows, int count, byte[] into) {
    base.readNulls(rows, count, into);
  }
}
