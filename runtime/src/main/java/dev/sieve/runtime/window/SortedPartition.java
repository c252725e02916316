package dev.sieve.runtime.window;

import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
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

  private final Column[] columns;
  private final int[] rows;
  private final List<SortKey> keys;

  /** For each sort key, its value at each position. */
  private final List<@Nullable Object[]> values = new ArrayList<>();

  /** The positions of the peers that were last asked for: the first, and that after the last. */
  private int peerStart;

  private int peerEnd;
  private int comparisons;

  /** A position before the sort, with its first key, which decides most comparisons. */
  private record Keyed(int position, @Nullable Object first) {}

  /** Takes the numbers of some rows of the columns, and sorts them in place. */
  SortedPartition(Column[] columns, int[] rows, List<SortKey> keys, Execution execution) {
    this.columns = columns;
    this.rows = rows;
    this.keys = keys;
    for (SortKey key : keys) {
      Column column = columns[key.column()];
      @Nullable Object[] ofKey = new Object[rows.length];
      for (int i = 0; i < rows.length; i++) {
        ofKey[i] = key.key(column.get(rows[i]));
      }
      values.add(ofKey);
    }
    int ordered = 1;
    while (ordered < rows.length && compare(ordered - 1, ordered, 0) <= 0) {
      ordered++;
    }
    if (ordered < rows.length) {
      sort(execution);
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
    findPeers(position);
    return peerStart;
  }

  int peerEnd(int position) {
    findPeers(position);
    return peerEnd;
  }

  List<SortKey> keys() {
    return keys;
  }

  /** The first sort key of a row, as {@link SortKey#key} gives it. */
  @Nullable Object firstKey(int position) {
    return values.get(0)[position];
  }

  /** Positions are asked for in their order, so each group of peers is found once. */
  private void findPeers(int position) {
    if (position >= peerStart && position < peerEnd) {
      return;
    }
    peerStart = position;
    while (peerStart > 0 && compare(peerStart - 1, position, 0) == 0) {
      peerStart--;
    }
    peerEnd = position + 1;
    while (peerEnd < rows.length && compare(position, peerEnd, 0) == 0) {
      peerEnd++;
    }
  }

  private void sort(Execution execution) {
    Keyed[] sorted = new Keyed[rows.length];
    @Nullable Object[] firstKeys = values.get(0);
    Arrays.setAll(sorted, i -> new Keyed(i, firstKeys[i]));
    SortKey first = keys.get(0);
    Arrays.sort(
        sorted,
        (a, b) -> {
          if (++comparisons % COMPARISONS_PER_CHECK == 0) {
            execution.checkStop();
          }
          int sign = first.compare(a.first, b.first);
          return sign != 0 ? sign : compare(a.position, b.position, 1);
        });
    int[] unsorted = rows.clone();
    for (int i = 0; i < sorted.length; i++) {
      rows[i] = unsorted[sorted[i].position];
      firstKeys[i] = sorted[i].first;
    }
    for (int k = 1; k < values.size(); k++) {
      @Nullable Object[] after = values.get(k);
      @Nullable Object[] before = after.clone();
      for (int i = 0; i < sorted.length; i++) {
        after[i] = before[sorted[i].position];
      }
    }
  }

  /** Compares the rows at two positions, by the keys from the one with this index on. */
  private int compare(int a, int b, int fromKey) {
    int sign = 0;
    for (int k = fromKey; sign == 0 && k < values.size(); k++) {
      sign = keys.get(k).compare(values.get(k)[a], values.get(k)[b]);
    }
    return sign;
  }
}
