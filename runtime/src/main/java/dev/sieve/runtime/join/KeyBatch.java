package dev.sieve.runtime.join;

import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.batch.Column;
import dev.sieve.runtime.batch.Keys;
import dev.sieve.runtime.batch.LongKeys;
import java.util.Arrays;
import java.util.List;

/**
 * The keys of a batch, the positions that can match, and a table's scratch space. One per stream.
 */
final class KeyBatch {
  final Keys[] keys;
  private final List<JoinKey> specs;
  private final boolean left;

  int size;

  /** The positions to look up or insert: all but those with a NULL that matches nothing. */
  int[] live = Batch.ALL;

  int liveCount;

  /** Scratch: the positions that a round has not resolved, and each one's next candidate. */
  int[] pending = new int[0];

  int[] candidates = new int[0];
  long[] hashes = new long[0];
  private int[] ownLive = new int[0];

  /** Creates the keys of one side's rows, which are to be inserted if {@code members}. */
  KeyBatch(List<JoinKey> specs, boolean left, boolean members) {
    this.specs = specs;
    this.left = left;
    this.keys = new Keys[specs.size()];
    Arrays.setAll(
        keys, k -> members ? specs.get(k).type().newMemberKeys() : specs.get(k).type().newKeys());
  }

  void read(Column[] columns, int[] rows, int count) {
    start(count);
    for (int k = 0; k < keys.length; k++) {
      readKey(k, columns[specs.get(k).column(left)], rows, count);
    }
  }

  /** Reads the only key from a column that is not part of a batch. */
  void readSingle(Column column, int[] rows, int count) {
    start(count);
    readKey(0, column, rows, count);
  }

  /** The only key, which is 64 bits wide. */
  LongKeys longs() {
    return (LongKeys) keys[0];
  }

  /** Whether the only key is null-safe and NULL at some position. */
  boolean hasLiveNulls() {
    return keys[0].hasNulls() && specs.get(0).nulls() == NullMode.NULL_SAFE;
  }

  /** Keeps the live positions that pass a prefilter. */
  void prune(Prefilter prefilter) {
    liveCount = prefilter.apply(longs(), live, liveCount, ownLive);
    live = ownLive;
  }

  private void start(int count) {
    if (pending.length < count) {
      pending = new int[count];
      candidates = new int[count];
      hashes = new long[count];
      ownLive = new int[count];
    }
    size = count;
    live = Batch.ALL;
    liveCount = count;
  }

  private void readKey(int k, Column column, int[] rows, int count) {
    keys[k].read(column, rows, count);
    if (keys[k].hasNulls() && specs.get(k).nulls() != NullMode.NULL_SAFE) {
      byte[] nulls = keys[k].nulls();
      int[] from = live;
      int[] to = ownLive;
      int kept = 0;
      for (int j = 0, n = liveCount; j < n; j++) {
        int i = from[j];
        to[kept] = i;
        kept += 1 - nulls[i];
      }
      live = to;
      liveCount = kept;
    }
  }
}
