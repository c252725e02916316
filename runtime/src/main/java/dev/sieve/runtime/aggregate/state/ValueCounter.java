package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.LongVector;
import org.jspecify.annotations.Nullable;

/**
 * Counts each group's values, as its rows less those that an accumulator skips. That costs nothing
 * where there are no NULLs.
 */
public final class ValueCounter {
  private final GroupStates states;
  private final int rowsWord;
  private final int skippedWord;

  public ValueCounter(Accumulators accumulators) {
    this.states = accumulators.states();
    this.rowsWord = accumulators.rowsWord();
    this.skippedWord = states.newWords(1);
  }

  /** Skips the positions whose flag is 1. */
  public void skip(byte[] flags, int[] ids, int count) {
    states.count(skippedWord, ids, flags, count);
  }

  /** Skips the NULLs of a vector, and puts a value that changes nothing in their places. */
  public void skipNulls(LongVector vector, long neutral, int[] ids) {
    if (vector.hasNulls()) {
      skip(vector.nulls(), ids, vector.size());
      neutralize(vector.values(), vector.nulls(), neutral, vector.size());
    }
  }

  public void merge(GroupStates source, int[] from, int[] into, int count) {
    states.mergeCounts(skippedWord, source, from, into, count);
  }

  /** The number of values in each group of a batch. */
  public long[] counts(Batch groups) {
    long[] counts = GroupStates.wordsIn(groups, rowsWord);
    long[] skipped = GroupStates.wordsIn(groups, skippedWord);
    for (int i = 0; i < counts.length; i++) {
      counts[i] -= skipped[i];
    }
    return counts;
  }

  public static void neutralize(long[] values, byte[] flags, long neutral, int count) {
    for (int i = 0; i < count; i++) {
      values[i] ^= (values[i] ^ neutral) & -(long) flags[i];
    }
  }

  /** Flags the zeros among some counts. Returns null if there is none. */
  public static byte @Nullable [] zeros(long[] counts) {
    byte[] flags = null;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == 0) {
        flags = flags == null ? new byte[counts.length] : flags;
        flags[i] = 1;
      }
    }
    return flags;
  }
}
