package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, for each group, what one or more functions need of a column. This class counts the NULLs,
 * which costs nothing where there are none, and a subclass keeps the values. One thread uses it.
 */
abstract class Accumulator {
  /** Stands for the word of a count that no function needs. */
  static final int UNCOUNTED = -1;

  final GroupStates states;
  private final int rowsWord;
  private final int nullsWord;
  private final LongVector words = new LongVector();

  /**
   * {@code rowsWord} counts the rows that are added, with or without a value, or is {@link
   * #UNCOUNTED}.
   */
  Accumulator(GroupStates states, int rowsWord) {
    this.states = states;
    this.rowsWord = rowsWord;
    this.nullsWord = rowsWord == UNCOUNTED ? UNCOUNTED : states.newWords(1);
  }

  /** Adds rows to the groups whose ids are at their positions. */
  abstract void add(Batch rows, int[] ids);

  /** Adds the states of other groups. */
  void merge(Batch others, int[] ids) {
    if (nullsWord != UNCOUNTED) {
      states.count(nullsWord, ids, read(others, nullsWord), others.size());
    }
  }

  final void countNulls(byte[] flags, int[] ids, int count) {
    if (nullsWord != UNCOUNTED) {
      states.count(nullsWord, ids, flags, count);
    }
  }

  /** Counts the NULLs of a vector, and puts a value that changes nothing in their places. */
  final void neutralizeNulls(Vector vector, long[] values, long neutral, int[] ids) {
    if (vector.hasNulls()) {
      byte[] nulls = vector.nulls();
      countNulls(nulls, ids, vector.size());
      for (int i = 0, count = vector.size(); i < count; i++) {
        values[i] ^= (values[i] ^ neutral) & -(long) nulls[i];
      }
    }
  }

  /** One word of some states, in an array that the next call reuses. */
  final long[] read(Batch others, int word) {
    words.read(others, word);
    return words.values();
  }

  /** One word of some states, in an array of its own. */
  static long[] copy(Batch groups, int word) {
    LongVector vector = new LongVector();
    vector.read(groups, word);
    return vector.values();
  }

  /** The number of values in each of some groups. */
  final long[] counts(Batch groups) {
    long[] counts = copy(groups, rowsWord);
    long[] nulls = read(groups, nullsWord);
    for (int i = 0; i < counts.length; i++) {
      counts[i] -= nulls[i];
    }
    return counts;
  }

  /** Flags the groups that have no value. Returns null if all have one. */
  static byte @Nullable [] empty(long[] counts) {
    byte[] flags = null;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == 0) {
        flags = flags == null ? new byte[counts.length] : flags;
        flags[i] = 1;
      }
    }
    return flags;
  }

  /** Results that are worked out when they are read, so that only a group that is used can fail. */
  static Column onDemand(IntFunction<@Nullable Object> result) {
    return new Column() {
      @Override
      public @Nullable Object get(int row) {
        return result.apply(row);
      }
    };
  }
}
