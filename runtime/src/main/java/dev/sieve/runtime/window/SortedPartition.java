package dev.sieve.runtime.window;

import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition in the window's order. A row's <em>position</em> counts from 0. Its
 * <em>peers</em> are equal to it in that order, and keep the order in which they came.
 */
final class SortedPartition {
  /** A sort asks whether to stop once in this many comparisons. */
  private static final int COMPARISONS_PER_CHECK = 1 << 16;

  private static final @Nullable Object[] NO_KEYS = {};

  private final Column[] columns;
  private final int[] rows;
  private final List<SortKey> keys;

  /** For each position, that of its first peer and that after its last. Empty without keys. */
  private final int[] peerStarts;

  private final int[] peerEnds;

  /** For each position, its first sort key. */
  private final @Nullable Object[] firstKeys;

  private int comparisons;

  /** A row with its sort keys. The first stands apart, since it decides most comparisons. */
  @SuppressWarnings("ArrayRecordComponent") // Entries are compared only by their keys.
  private record Keyed(int row, @Nullable Object first, @Nullable Object[] rest) {}

  /** Takes the numbers of some rows of the columns, and sorts them in place. */
  SortedPartition(Column[] columns, int[] rows, List<SortKey> keys, Execution execution) {
    this.columns = columns;
    this.rows = rows;
    this.keys = keys;
    Keyed[] sorted = new Keyed[keys.isEmpty() ? 0 : rows.length];
    this.peerStarts = new int[sorted.length];
    this.peerEnds = new int[sorted.length];
    this.firstKeys = new Object[sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = keyed(rows[i]);
    }
    Arrays.sort(
        sorted,
        (a, b) -> {
          if (++comparisons % COMPARISONS_PER_CHECK == 0) {
            execution.checkStop();
          }
          return compare(a, b);
        });
    for (int i = 0; i < sorted.length; i++) {
      rows[i] = sorted[i].row;
      firstKeys[i] = sorted[i].first;
      peerStarts[i] = i > 0 && compare(sorted[i - 1], sorted[i]) == 0 ? peerStarts[i - 1] : i;
    }
    for (int i = sorted.length - 1; i >= 0; i--) {
      peerEnds[i] =
          i + 1 < sorted.length && peerStarts[i + 1] == peerStarts[i] ? peerEnds[i + 1] : i + 1;
    }
  }

  int size() {
    return rows.length;
  }

  Column[] columns() {
    return columns;
  }

  /** The number in {@link #columns} of the row at a position. */
  int row(int position) {
    return rows[position];
  }

  @Nullable Object get(int column, int position) {
    return columns[column].get(rows[position]);
  }

  int peerStart(int position) {
    return keys.isEmpty() ? 0 : peerStarts[position];
  }

  int peerEnd(int position) {
    return keys.isEmpty() ? rows.length : peerEnds[position];
  }

  List<SortKey> keys() {
    return keys;
  }

  /** The first sort key of a row, as {@link SortKey#key} gives it. */
  @Nullable Object firstKey(int position) {
    return firstKeys[position];
  }

  private Keyed keyed(int row) {
    @Nullable Object[] rest = keys.size() == 1 ? NO_KEYS : new Object[keys.size() - 1];
    for (int k = 1; k < keys.size(); k++) {
      rest[k - 1] = key(k, row);
    }
    return new Keyed(row, key(0, row), rest);
  }

  private @Nullable Object key(int k, int row) {
    return keys.get(k).key(columns[keys.get(k).column()].get(row));
  }

  private int compare(Keyed a, Keyed b) {
    int sign = keys.get(0).compare(a.first, b.first);
    for (int k = 1; sign == 0 && k < keys.size(); k++) {
      sign = keys.get(k).compare(a.rest[k - 1], b.rest[k - 1]);
    }
    return sign;
  }
}
