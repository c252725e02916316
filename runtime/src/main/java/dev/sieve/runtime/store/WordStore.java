package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/** Stores integers, times and floating-point numbers, unboxed. */
final class WordStore extends ColumnStore {
  private final ValueType type;
  private final WordPages words = new WordPages();
  private final LongVector buffer;

  WordStore(ValueType type) {
    this.type = type;
    this.buffer = new LongVector(type.isFloatingPoint() ? Column::readDoubles : Column::readLongs);
  }

  @Override
  public void append(Column from, int[] rows, int count) {
    buffer.read(from, rows, count);
    words.append(buffer.values(), buffer);
  }

  /** The integer of a row, or -1 if it is NULL. */
  int indexAt(int row) {
    return words.isNull(row) ? -1 : (int) words.get(row);
  }

  @Override
  public int size() {
    return words.size();
  }

  @Override
  public long bytes(long rows) {
    return words.bytes(rows);
  }

  @Override
  public @Nullable Object get(int row) {
    return words.isNull(row) ? null : type.box(words.get(row));
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    if (type.isFloatingPoint()) {
      super.readLongs(rows, count, into);
    } else {
      words.read(rows, count, into.values(), into);
    }
  }

  @Override
  public void readDoubles(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    words.read(rows, count, values, into);
    for (int i = 0, n = type.isFloatingPoint() ? 0 : count; i < n; i++) {
      values[i] = Double.doubleToRawLongBits((double) values[i]);
    }
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (type.isFloatingPoint()) {
      super.readDecimals(rows, count, into);
    } else {
      words.read(rows, count, into.unscaled(), into);
    }
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    words.readNulls(rows, count, into);
  }

  @Override
  public ValueType type() {
    return type;
  }
}
