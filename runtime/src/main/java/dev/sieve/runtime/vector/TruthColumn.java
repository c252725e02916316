package dev.sieve.runtime.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A BOOLEAN column of {@link Truth} values. */
public final class TruthColumn extends Column {
  private final byte[] truth;

  public TruthColumn(byte[] truth) {
    this.truth = truth;
  }

  /** Makes a column of a batch from results that are indexed by position in its selection. */
  public static TruthColumn of(Batch batch, byte[] byPosition) {
    int[] rows = batch.rows();
    if (rows == Batch.ALL) {
      return new TruthColumn(Arrays.copyOf(byPosition, batch.size()));
    }
    byte[] byRow = new byte[batch.extent()];
    for (int i = 0; i < batch.size(); i++) {
      byRow[rows[i]] = byPosition[i];
    }
    return new TruthColumn(byRow);
  }

  @Override
  public @Nullable Object get(int row) {
    return Truth.toBoolean(truth[row]);
  }

  @Override
  public ValueType type() {
    return ValueType.BOOLEAN;
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    long[] values = into.values();
    byte[] nulls = into.writeNulls();
    for (int i = 0; i < count; i++) {
      byte value = truth[rows[i]];
      values[i] = value & 1;
      nulls[i] = (byte) (value >> 1);
    }
  }
}
