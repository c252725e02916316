package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import java.util.Arrays;
import java.util.List;

/** A column of the left input that must equal a column of the right. */
public record JoinKey(int left, int right, KeyType type, NullMode nulls) {
  /** The most null-aware keys in a join. Each one can double the number of its tables. */
  public static final int MAX_NULL_AWARE = 8;

  public int column(boolean leftSide) {
    return leftSide ? left : right;
  }

  public boolean isNullAware() {
    return nulls == NullMode.NULL_AWARE;
  }

  /** The places of some keys in the batches of one side. */
  public static int[] columns(List<JoinKey> keys, boolean leftSide) {
    int[] columns = new int[keys.size()];
    Arrays.setAll(columns, k -> keys.get(k).column(leftSide));
    return columns;
  }

  /** The columns at some places. */
  public static Column[] pick(Column[] columns, int[] places) {
    Column[] picked = new Column[places.length];
    for (int k = 0; k < places.length; k++) {
      picked[k] = columns[places[k]];
    }
    return picked;
  }
}
