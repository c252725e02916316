package dev.sieve.runtime.join;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Positions;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a batch, the positions that can match, and a table's scratch space. One per stream.
 */
final class KeyBatch {
  final Vector[] keys;
  private final List<JoinKey> specs;
  private final boolean left;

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

  /** Creates the keys of one side's rows, which are to be inserted if {@code members}. */
  KeyBatch(List<JoinKey> specs, boolean left, boolean members) {
    this.specs = specs;
    this.left = left;
    this.keys = new Vector[specs.size()];
    Arrays.setAll(
        keys, k -> members ? specs.get(k).type().newMemberKeys() : specs.get(k).type().newKeys());
  }

  void read(Column[] columns, int[] rows, int count) {
    for (int k = 0; k < keys.length; k++) {
      keys[k].read(columns[specs.get(k).column(left)], rows, count);
    }
    findLive(count);
  }

  /** Reads the only key from a column that is not part of a batch. */
  void readSingle(Column column, int[] rows, int count) {
    keys[0].read(column, rows, count);
    findLive(count);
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
    return keys[0].hasNulls() && isNullSafe();
  }

  /** Whether the only key is null-safe. */
  boolean isNullSafe() {
    return specs.get(0).nulls() == NullMode.NULL_SAFE;
  }

  /** The column of the only key. */
  int column() {
    return specs.get(0).column(left);
  }

  /** Keeps the live positions that pass a prefilter. */
  void prune(Prefilter prefilter) {
    prefilter.test(longs(), hasLiveNulls(), flags);
    liveCount = Positions.of(flags, size, 1, ownLive);
    live = ownLive;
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
    }
    byte[] dead = null;
    for (int k = 0; k < keys.length; k++) {
      if (keys[k].hasNulls() && specs.get(k).nulls() != NullMode.NULL_SAFE) {
        dead = dead == null ? keys[k].nulls() : either(dead, keys[k].nulls(), count);
      }
    }
    size = count;
    liveCount = dead == null ? count : Positions.of(dead, count, 0, ownLive);
    live = dead == null ? Batch.ALL : ownLive;
  }

  private byte[] either(byte[] a, byte[] b, int count) {
    for (int i = 0; i < count; i++) {
      flags[i] = (byte) (a[i] | b[i]);
    }
    return flags;
  }
}
