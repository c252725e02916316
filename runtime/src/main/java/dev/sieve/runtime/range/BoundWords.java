package dev.sieve.runtime.range;

import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.sort.RowOrder;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.SortWords;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns both sides of an inequality into words, so that it holds only if the build row's word is at
 * most the probe row's. A number is its own word. Any other value gets its rank among the build's.
 */
final class BoundWords {
  private final SortKey key;
  private final boolean strict;
  private final Search.Operand build;
  private final Search.Operand probe;

  /** The build's distinct values in order, unless they are numbers. */
  private final List<@Nullable Object> ranked = new ArrayList<>();

  private boolean exact = true;

  BoundWords(Search.Inequality inequality, boolean buildIsLeft) {
    boolean descending = inequality.leftIsLess() != buildIsLeft;
    this.key = new SortKey(0, inequality.order(), inequality.scale(), descending, true);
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
    if (!key.order().isNumeric()) {
      rank(column, words, ids, execution);
      return words;
    }
    SortWords reader = new SortWords(key);
    new KeyRows(columns, null, ids.length)
        .forEach(
            execution,
            (from, rows, count) -> {
              System.arraycopy(reader.read(column, rows, count), 0, words, from, count);
              exact &= reader.isExact();
              for (int i = 0; reader.hasNulls() && !build.nullPasses() && i < count; i++) {
                ids[from + i] |= -reader.nulls()[i];
              }
              return true;
            });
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
        ids[row] = -1;
      }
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
      if (!key.order().isNumeric()) {
        return readRanks(column, rows, count, ids);
      }
      long[] words = numbers.read(column, rows, count);
      if (strict && exact && numbers.isExact()) {
        // The least word stays, since a NULL of the build may have it.
        for (int i = 0; i < count; i++) {
          words[i] -= words[i] == Long.MIN_VALUE ? 0 : 1;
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

    /** A NULL that does not pass may still meet a NULL that does, which comes first. */
    private long ofNull(int[] ids, int position) {
      if (probe.nullPasses()) {
        return Long.MAX_VALUE;
      } else if (!build.nullPasses()) {
        ids[position] = -1;
      }
      return key.order().isNumeric() ? Long.MIN_VALUE : 0;
    }
  }
}
