package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores decimals unboxed, until a batch is wide or has another scale. From there on it boxes them.
 */
final class DecimalStore extends ColumnStore {
  private static final int NO_SCALE = Integer.MIN_VALUE;

  private final WordPages narrow = new WordPages();
  private final ObjectStore boxed = new ObjectStore();
  private final DecimalVector buffer = new DecimalVector();
  private int scale = NO_SCALE;

  @Override
  public void append(Column from, int[] rows, int count) {
    if (boxed.size() == 0) {
      buffer.read(from, rows, count);
      if (!buffer.isWide() && takesScale(count)) {
        narrow.append(buffer.unscaled(), buffer);
        return;
      }
    }
    boxed.append(from, rows, count);
  }

  /** A batch of NULLs has no scale of its own. */
  private boolean takesScale(int count) {
    if (buffer.scale() == scale
        || IntStream.range(0, count).allMatch(i -> buffer.nulls()[i] != 0)) {
      return true;
    }
    scale = scale == NO_SCALE ? buffer.scale() : scale;
    return buffer.scale() == scale;
  }

  @Override
  public int size() {
    return narrow.size() + boxed.size();
  }

  @Override
  public long bytes(long rows) {
    return boxed.size() == 0
        ? narrow.bytes(rows)
        : narrow.bytes(narrow.size()) + boxed.bytes(rows - narrow.size());
  }

  @Override
  public @Nullable Object get(int row) {
    if (row >= narrow.size()) {
      return boxed.get(row - narrow.size());
    }
    return narrow.isNull(row) ? null : BigDecimal.valueOf(narrow.get(row), scale);
  }

  @Override
  public void readDecimals(int[] rows, int count, DecimalVector into) {
    if (boxed.size() > 0) {
      super.readDecimals(rows, count, into);
    } else {
      narrow.read(rows, count, into.unscaled(), into);
      into.setScale(scale == NO_SCALE ? 0 : scale);
    }
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    if (boxed.size() > 0) {
      super.readNulls(rows, count, into);
    } else {
      narrow.readNulls(rows, count, into);
    }
  }

  @Override
  public ValueType type() {
    return ValueType.DECIMAL;
  }

  @Override
  long boxedBytes() {
    return boxed.boxedBytes();
  }
}
