package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/** The values of another column, in an object of its own. */
final class ForwardingColumn extends Column {
  private final Column base;

  ForwardingColumn(Column base) {
    this.base = base;
  }

  @Override
  public @Nullable Object get(int row) {
    return base.get(row);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    base.readLongs(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    base.readDoubles(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    base.readDecimals(rows, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    base.readBytes(rows, count, into);
  }

  @Override
  public ValueType type() {
    return base.type();
  }

  @Override
  public long maxBytes() {
    return base.maxBytes();
  }

  @Override
  public long bytes(int[] rows, int count) {
    return base.bytes(rows, count);
  }
}
