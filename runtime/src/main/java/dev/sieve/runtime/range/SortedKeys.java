package dev.sieve.runtime.range;

import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.sort.RowOrder;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Rows lined up by the id of their key, and within a key by a word. A place in that line is a
 * <em>link</em>.
 */
final class SortedKeys {
  /** The row of each link. */
  final int[] rows;

  /** The first link of each id, and last the number of links. */
  private final int[] starts;

  private final long @Nullable [] words;

  /**
   * Lines up the rows whose id is not negative. A search walks backward, so of equal rows the first
   * comes last.
   */
  SortedKeys(int[] ids, int idLimit, long @Nullable [] byRow, Execution execution) {
    starts = new int[idLimit + 1];
    for (int id : ids) {
      if (id >= 0) {
        starts[id + 1]++;
      }
    }
    for (int id = 0; id < idLimit; id++) {
      starts[id + 1] += starts[id];
    }
    rows = new int[starts[idLimit]];
    int[] members = new int[rows.length];
    for (int row = 0, count = 0; row < ids.length; row++) {
      if (ids[row] >= 0) {
        members[members.length - ++count] = row;
      }
    }
    if (byRow != null) {
      Column column = new LongColumn(ValueType.LONG, byRow, null);
      new RowOrder(members, 0, members.length, execution).by(column, SortKey.ofIntegers(0));
    }
    int[] next = starts.clone();
    for (int row : members) {
      rows[next[ids[row]]++] = row;
    }
    words = byRow == null ? null : byLink(byRow);
  }

  /** Rearranges a word for each row into one for each link. */
  long[] byLink(long[] byRow) {
    long[] arranged = new long[rows.length];
    for (int link = 0; link < arranged.length; link++) {
      arranged[link] = byRow[rows[link]];
    }
    return arranged;
  }

  /** For each link, the least of the words from its key's first link to itself. */
  long[] runningLeast(long[] byLink) {
    long[] least = new long[byLink.length];
    for (int id = 0; id + 1 < starts.length; id++) {
      long running = Long.MAX_VALUE;
      for (int link = starts[id]; link < starts[id + 1]; link++) {
        running = Math.min(running, byLink[link]);
        least[link] = running;
      }
    }
    return least;
  }

  /** Writes the range of links of each id. A negative id has none. */
  void findKeys(int[] ids, int count, int[] from, int[] to) {
    for (int i = 0; i < count; i++) {
      int present = ~ids[i] >> 31;
      int id = ids[i] & present;
      from[i] = starts[id] & present;
      to[i] = starts[id - present] & present;
    }
  }

  /**
   * Cuts each range down to the links whose word is at most a limit. The searches advance together,
   * so that their waits for memory overlap.
   *
   * @param lengths scratch
   */
  void cutAt(long[] limits, int count, int[] from, int[] to, int[] lengths) {
    long[] sorted = words;
    if (sorted == null || sorted.length == 0) {
      return;
    }
    int longest = 0;
    for (int i = 0; i < count; i++) {
      lengths[i] = to[i] - from[i];
      longest |= lengths[i];
      to[i] = lengths[i] == 0 ? 0 : from[i];
      from[i] = to[i];
    }
    for (; longest > 1; longest -= longest >>> 1) {
      for (int i = 0; i < count; i++) {
        int half = lengths[i] >>> 1;
        int base = to[i];
        to[i] = base + (half & atMost(sorted[base + half], limits[i]));
        lengths[i] -= half;
      }
    }
    for (int i = 0; i < count; i++) {
      to[i] += lengths[i] & atMost(sorted[to[i]], limits[i]);
    }
  }

  /** All bits if {@code a <= b}, and none if not, without a branch. */
  private static int atMost(long a, long b) {
    long difference = b - a;
    return (int) ~((difference ^ ((b ^ a) & (difference ^ b))) >> (Long.SIZE - 1));
  }
}
