package dev.sieve.runtime.range;

import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.sort.RowOrder;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.SortWords;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DecimalVector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns both sides of an inequality into words, so that it holds if the build row's word is at most
 * the probe row's. A number is its own word, if all of the build's have one. Any other value gets
 * its rank among the build's.
 */
final class BoundWords {
  private final SortKey key;
  private final boolean strict;
  private final Search.Operand build;
  private final Search.Operand probe;

  /** The build's distinct values in order, if the words are ranks. */
  private final List<@Nullable Object> ranked = new ArrayList<>();

  private boolean numeric;

  BoundWords(Search.Inequality inequality, boolean buildIsLeft) {
    boolean descending = inequality.leftIsLess() != buildIsLeft;
    this.key = new SortKey(0, inequality.order(), inequality.scale(), descending, true);
    this.numeric = key.order().isNumeric();
    this.strict = inequality.strict();
    this.build = inequality.operand(buildIsLeft);
    this.probe = inequality.operand(!buildIsLeft);
  }

  /** The bytes that the ranked values take, beside what they have in the build. */
  long bytes(Column[] columns, int size, Execution execution) {
    long[] bytes = {0};
    if (!key.order().isNumeric()) {
      new KeyRows(columns, null, size)
          .forEach(
              execution,
              (from, rows, count) -> {
                bytes[0] += 2 * columns[build.column()].bytes(rows, count);
                return true;
              });
    }
    return bytes[0];
  }

  /** The word of each build row. A row that can match nothing gets a negative id. */
  long[] ofBuild(Column[] columns, int[] ids, Execution execution) {
    Column column = columns[build.column()];
    long[] words = new long[ids.length];
    SortWords reader = new SortWords(key);
    numeric =
        numeric
            && new KeyRows(columns, null, ids.length)
                .forEach(
                    execution,
                    (from, rows, count) -> {
                      System.arraycopy(reader.read(column, rows, count), 0, words, from, count);
                      for (int i = 0; reader.hasNulls() && !build.nullPasses() && i < count; i++) {
                        if (reader.nulls()[i] != 0) {
                          ofBuildNull(words, ids, from + i);
                        }
                      }
                      return reader.isExact();
                    });
    if (!numeric) {
      rank(column, words, ids, execution);
    }
    return words;
  }

  private void rank(Column column, long[] words, int[] ids, Execution execution) {
    RowOrder order = new RowOrder(words.length, execution).by(column, key);
    BitSet starts = order.starts();
    for (int at = 0; at < words.length; at++) {
      int row = order.rows()[at];
      if (starts.get(at)) {
        ranked.add(key.key(column.get(row)));
      }
      words[row] = ranked.size() - 1L;
      if (ranked.get(ranked.size() - 1) == null && !build.nullPasses()) {
        ofBuildNull(words, ids, row);
      }
    }
  }

  /** A NULL that meets no value still meets a probe's NULL that passes, which is greatest. */
  private void ofBuildNull(long[] words, int[] ids, int row) {
    words[row] = Long.MAX_VALUE;
    if (!probe.nullPasses()) {
      ids[row] = -1;
    }
  }

  /** Reads the words of one stream's probe rows. */
  final class Reader {
    private final SortWords numbers = new SortWords(key);
    private long[] ranks = new long[0];

    /**
     * The words by position, until the next call. A row that can match nothing gets a negative id.
     */
    long[] read(Column[] columns, int[] rows, int count, int[] ids) {
      Column column = columns[probe.column()];
      if (!numeric) {
        return readRanks(column, rows, count, ids);
      }
      long[] words = numbers.read(column, rows, count);
      boolean exact = numbers.isExact();
      for (int i = 0, n = strict || !exact ? count : 0; i < n; i++) {
        // A value between two words has the lower, which in a descending order is the later.
        boolean excludesOwn = (exact || hasWord(column.get(rows[i]))) ? strict : key.descending();
        if (excludesOwn && words[i] != Long.MIN_VALUE) {
          words[i]--;
        } else if (excludesOwn && numbers.nulls()[i] == 0) {
          words[i] = ofLeast(ids, i);
        }
      }
      byte[] nulls = numbers.nulls();
      for (int i = 0, n = numbers.hasNulls() ? count : 0; i < n; i++) {
        if (nulls[i] != 0) {
          words[i] = ofNull(ids, i);
        }
      }
      return words;
    }

    private boolean hasWord(@Nullable Object value) {
      return value == null
          || DecimalVector.toDecimal(value).stripTrailingZeros().scale() <= key.scale();
    }

    private long[] readRanks(Column column, int[] rows, int count, int[] ids) {
      if (ranks.length < count) {
        ranks = new long[count];
      }
      for (int i = 0; i < count; i++) {
        Object value = ids[i] < 0 ? null : key.key(column.get(rows[i]));
        if (value == null) {
          ranks[i] = ofNull(ids, i);
        } else {
          int found = Collections.binarySearch(ranked, value, key::compare);
          ranks[i] = found < 0 ? -found - 2 : strict ? found - 1 : found;
        }
      }
      return ranks;
    }

    private long ofNull(int[] ids, int position) {
      return probe.nullPasses() ? Long.MAX_VALUE : ofLeast(ids, position);
    }

    /** The word of a row that meets no value. It still meets a NULL that passes, which is least. */
    private long ofLeast(int[] ids, int position) {
      if (!build.nullPasses()) {
        ids[position] = -1;
      }
      return numeric ? Long.MIN_VALUE : 0;
    }
  }
}
