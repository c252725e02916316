package dev.sieve.runtime.hash;

import dev.sieve.runtime.set.PrefilterGate;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Positions;
import dev.sieve.runtime.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a batch, the positions that can match, and a table's scratch space. One per stream.
 */
final class KeyBatch {
  final Vector[] keys;
  private final boolean[] nullSafe;

  int size;

  /** The positions to look up or insert: all but those with a NULL that matches nothing. */
  int[] live = Batch.ALL;

  int liveCount;

  /** The keys that are not NULL, from {@link #packValues} until the scratch space is next used. */
  long[] values = new long[0];

  int valueCount;

  /** Scratch: the positions that a round has not resolved, and each one's next candidate. */
  int[] pending = new int[0];

  int[] candidates = new int[0];
  long[] fetched = new long[0];
  long[] hashes = new long[0];
  byte[] flags = new byte[0];

  /** Judges a hash table's screen for this stream. Null if the screen is not to be used. */
  @Nullable PrefilterGate screenGate;

  private int[] ownLive = new int[0];
  private int[] kept = new int[0];
  private byte[] dead = new byte[0];
  private int[][] byPartition = new int[0][];

  KeyBatch(Vector[] keys, boolean[] nullSafe) {
    this.keys = keys;
    this.nullSafe = nullSafe;
  }

  void read(Column[] columns, int[] rows, int count) {
    for (int k = 0; k < keys.length; k++) {
      keys[k].read(columns[k], rows, count);
    }
    findLive(count);
  }

  /** Writes {@link KeyTable#ABSENT} at each position that is not live. */
  void markDead(int[] ids) {
    for (int i = 0, n = liveCount < size ? size : 0; i < n; i++) {
      ids[i] |= -dead[i];
    }
  }

  /** Scratch: room for the positions of each of so many partitions. */
  int[][] partitionScratch(int partitions) {
    if (byPartition.length == 0 || byPartition[0].length < size) {
      byPartition = new int[partitions][pending.length];
    }
    return byPartition;
  }

  /** The only key, which is 64 bits wide. */
  LongVector longs() {
    return (LongVector) keys[0];
  }

  /** Sets {@link #values} and {@link #valueCount} from the only key. */
  void packValues() {
    LongVector longs = longs();
    values = longs.values();
    valueCount = size;
    if (longs.hasNulls()) {
      valueCount = Positions.of(longs.nulls(), size, 0, kept);
      for (int j = 0; j < valueCount; j++) {
        fetched[j] = values[kept[j]];
      }
      values = fetched;
    }
  }

  /** Whether the only key is null-safe and NULL at some position. */
  boolean hasLiveNulls() {
    return keys[0].hasNulls() && nullSafe[0];
  }

  /**
   * Keeps, of some positions and their {@link #candidates}, those whose {@link #flags} are set. The
   * positions go to {@link #pending}.
   */
  int keepFlagged(int[] positions, int count) {
    int remaining = Positions.of(flags, count, 1, kept);
    for (int j = 0; j < remaining; j++) {
      pending[j] = positions[kept[j]];
      candidates[j] = candidates[kept[j]];
    }
    return remaining;
  }

  private void findLive(int count) {
    if (pending.length < count) {
      pending = new int[count];
      candidates = new int[count];
      fetched = new long[count];
      hashes = new long[count];
      ownLive = new int[count];
      kept = new int[count];
      flags = new byte[count];
      dead = new byte[count];
    }
    boolean anyDead = false;
    for (int k = 0; k < keys.length; k++) {
      if (keys[k].hasNulls() && !nullSafe[k]) {
        byte[] nulls = keys[k].nulls();
        for (int i = 0, keep = anyDead ? 1 : 0; i < count; i++) {
          dead[i] = (byte) ((dead[i] & keep) | nulls[i]);
        }
        anyDead = true;
      }
    }
    size = count;
    liveCount = anyDead ? Positions.of(dead, count, 0, ownLive) : count;
    live = liveCount < count ? ownLive : Batch.ALL;
  }
}
