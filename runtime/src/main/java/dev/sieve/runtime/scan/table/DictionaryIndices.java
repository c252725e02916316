package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The indices of a dictionary-encoded column, which are checked as they are read. */
public abstract class DictionaryIndices extends Column {
  /** Writes the indices of the selected rows, with zero for NULL. */
  public abstract void read(int[] rows, int count, long[] into);

  /** The same, for a caller that finds out itself if an index is outside the dictionary. */
  public void readUnchecked(int[] rows, int count, long[] into) {
    read(rows, count, into);
  }

  /** The index of a row, or -1 for NULL. */
  public abstract int index(int row);

  public boolean mayHaveNulls() {
    return false;
  }

  @Override
  public void readNulls(int[] rows, int count, byte[] into) {
    Arrays.fill(into, 0, count, (byte) 0);
  }

  @Override
  public final @Nullable Object get(int row) {
    int index = index(row);
    return index < 0 ? null : index;
  }

  @Override
  public final void readLongs(int[] rows, int count, LongVector into) {
    read(rows, count, into.values());
    if (mayHaveNulls()) {
      readNulls(rows, count, into.writeNulls());
    }
  }

  @Override
  public final ValueType type() {
    return ValueType.INT;
  }
}
