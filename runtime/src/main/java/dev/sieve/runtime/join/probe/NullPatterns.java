package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells which null-aware keys are NULL in each row: bit {@code n} stands for the n-th such key. */
final class NullPatterns {
  private final int[] columns;
  private byte[] nulls = new byte[0];

  NullPatterns(List<JoinKey> keys, boolean left) {
    this.columns = new int[nullAwareKeys(keys)];
    int bit = 0;
    for (JoinKey key : keys) {
      if (key.nulls() == NullMode.NULL_AWARE) {
        columns[bit++] = key.column(left);
      }
    }
  }

  static int nullAwareKeys(List<JoinKey> keys) {
    int count = 0;
    for (JoinKey key : keys) {
      count += key.nulls() == NullMode.NULL_AWARE ? 1 : 0;
    }
    return count;
  }

  /** The number of patterns that there can be. */
  int count() {
    return 1 << columns.length;
  }

  /** Writes the pattern at each position of the batch, and returns their union. */
  int read(Batch batch, int[] patterns) {
    if (nulls.length < batch.size()) {
      nulls = new byte[batch.size()];
    }
    Arrays.fill(patterns, 0, batch.size(), 0);
    int any = 0;
    for (int bit = 0; bit < columns.length; bit++) {
      batch.column(columns[bit]).readNulls(batch.rows(), batch.size(), nulls);
      for (int i = 0; i < batch.size(); i++) {
        patterns[i] |= nulls[i] << bit;
        any |= patterns[i];
      }
    }
    return any;
  }

  /** The keys that are left once those in a pattern are taken away. */
  static List<JoinKey> without(List<JoinKey> keys, int pattern) {
    List<JoinKey> rest = new ArrayList<>();
    int bit = 0;
    for (JoinKey key : keys) {
      if (key.nulls() != NullMode.NULL_AWARE || (pattern >> bit++ & 1) == 0) {
        rest.add(key);
      }
    }
    return rest;
  }
}
