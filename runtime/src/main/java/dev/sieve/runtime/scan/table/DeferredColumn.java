package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column that is not decoded unless a row gets as far as reading it. */
public final class DeferredColumn extends Column {
  private final boolean fixedWidth;
  private final Supplier<Column> loader;
  private volatile @Nullable Column loaded;

  public DeferredColumn(boolean fixedWidth, Supplier<Column> loader) {
    this.fixedWidth = fixedWidth;
    this.loader = loader;
  }

  @Override
  public @Nullable Object get(int row) {
    return column().get(row);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    column().readLongs(rows, count, into);
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    column().readDoubles(rows, count, into);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    column().readDecimals(rows, count, into);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    column().readBytes(rows, count, into);
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    column().readObjects(rows, count, into, offset);
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    column().readNulls(rows, count, into);
  }

  @Override
  public @Nullable Encoding encoding() {
    return column().encoding();
  }

  @Override
  public long maxBytes() {
    return fixedWidth ? 0 : column().maxBytes();
  }

  @Override
  public long bytes(int[] rows, int count) {
    return fixedWidth ? 0 : column().bytes(rows, count);
  }

  @Override
  public ValueType type() {
    return column().type();
  }

  private Column column() {
    Column column = loaded;
    if (column == null) {
      column = loader.get();
      loaded = column;
    }
    return column;
  }
}
