package dev.sieve.runtime.expr;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/** An integer column cast to a wider integer type, which leaves its keys as they are. */
public final class WidenedColumn extends Column {
  private final Column base;
  private final ValueType type;

  public WidenedColumn(Column base, ValueType type) {
    this.base = base;
    this.type = type;
  }

  @Override
  public @Nullable Object get(int row) {
    Object value = base.get(row);
    return value == null ? null : type.box(LongVector.toLong(value));
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    base.readLongs(rows, count, into);
  }

  @Override
  public ValueType type() {
    return type;
  }
}
