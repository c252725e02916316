package dev.sieve.runtime.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Stores integers unboxed, for a column that never had them boxed. */
public final class LongStore extends ColumnStore {
  private final IntegerType type;
  private final LongVector buffer = new LongVector();
  private long[] values = new long[0];
  private byte[] nulls = new byte[0];
  private boolean hasNulls;

  public LongStore(IntegerType type) {
    this.type = type;
  }

  @Override
  public @Nullable Object get(int row) {
    return nulls[row] != 0 ? null : type.box(values[row]);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    long[] out = into.values();
    for (int i = 0; i < count; i++) {
      out[i] = values[rows[i]];
    }
    if (hasNulls) {
      readNulls(rows, count, into.writeNulls());
    }
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = nulls[rows[i]];
    }
  }

  @Override
  public ColumnStore newStore() {
    return new LongStore(type);
  }

  @Override
  public void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
    nulls = Arrays.copyOf(nulls, capacity);
  }

  @Override
  public void write(int offset, Column from, int[] rows, int count) {
    buffer.read(from, rows, count);
    System.arraycopy(buffer.values(), 0, values, offset, count);
    if (buffer.hasNulls()) {
      hasNulls = true;
      System.arraycopy(buffer.nulls(), 0, nulls, offset, count);
    }
  }

  @Override
  public int slotBytes() {
    return Long.BYTES + 1;
  }
}
