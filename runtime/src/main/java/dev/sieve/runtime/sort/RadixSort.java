package dev.sieve.runtime.sort;

import java.util.Arrays;

/**
 * Sorts a tie by its words, and marks where they change. It is a stable radix sort from the highest
 * digit down, whose digits begin at the first bit in which the words of a bucket differ. One thread
 * uses it, and asks for others while a tie is large.
 */
final class RadixSort {
  /** Up to this many rows, insertion beats another pass. */
  private static final int SMALL = 24;

  /** More buckets than this miss the cache as they are filled. */
  private static final int MAX_DIGIT_BITS = 11;

  /** A tie of this many rows is worth other threads, and a look at the stop signal. */
  static final int LARGE = 1 << 16;

  private final Arrangement order;
  private final long[] words;
  private final int[] rows;

  /** The buckets of each level. A level takes at least four bits. */
  private final int[][] buckets = new int[Long.SIZE / 4 + 1][];

  RadixSort(Arrangement order) {
    this.order = order;
    this.words = order.words;
    this.rows = order.rows;
  }

  void sort(int from, int to) {
    sort(from, to, 0);
  }

  private void sort(int from, int to, int level) {
    if (to - from <= SMALL) {
      insert(words, rows, from, to);
      return;
    }
    long[] keys = words;
    int ascending = from + 1;
    while (ascending < to && keys[ascending - 1] <= keys[ascending]) {
      ascending++;
    }
    if (ascending == to) {
      mark(from, to);
      return;
    }
    int descending = from + 1;
    while (descending < to && keys[descending - 1] >= keys[descending]) {
      descending++;
    }
    if (descending == to) {
      reverse(from, to);
      mark(from, to);
      reverseEachTie(from, to);
    } else {
      distribute(from, to, level);
    }
  }

  private void reverseEachTie(int from, int to) {
    for (int start = from, at = from + 1; at <= to; at++) {
      if (order.starts[at] != 0) {
        reverse(start, at);
        start = at;
      }
    }
  }

  private void distribute(int from, int to, int level) {
    long[] keys = words;
    long min = keys[from];
    long max = min;
    for (int at = from; at < to; at++) {
      long word = keys[at];
      if (word < min) {
        min = word;
      } else if (word > max) {
        max = word;
      }
    }
    int digitBits =
        Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - digitBits);
    int count = (int) ((max - min) >>> shift) + 1;
    int[] ends = scatter(from, to, min, shift, count, level);
    if (to - from < LARGE) {
      collect(from, ends, 0, count, shift == 0, level);
      return;
    }
    order.execution.checkStop();
    int shares =
        shift == 0 ? 1 : Math.min(count, 8 * order.execution.scheduler().parallelism() - 7);
    if (shares == 1) {
      collect(from, ends, 0, count, shift == 0, level);
      return;
    }
    order
        .execution
        .scheduler()
        .forEach(
            shares,
            share -> {
              int first = count * share / shares;
              int start = first == 0 ? from : ends[first - 1];
              new RadixSort(order)
                  .collect(start, ends, first, count * (share + 1) / shares, false, 0);
            });
  }

  /** Deals the rows into the spare arrays, and returns where each bucket ends. */
  private int[] scatter(int from, int to, long min, int shift, int count, int level) {
    if (buckets[level] == null || buckets[level].length < count) {
      buckets[level] = new int[Integer.highestOneBit(2 * count - 1)];
    }
    int[] next = buckets[level];
    Arrays.fill(next, 0, count, 0);
    long[] keys = words;
    for (int at = from; at < to; at++) {
      next[(int) ((keys[at] - min) >>> shift)]++;
    }
    for (int bucket = 0, start = from; bucket < count; bucket++) {
      int size = next[bucket];
      next[bucket] = start;
      start += size;
    }
    int[] numbers = rows;
    long[] spareWords = order.spareWords;
    int[] spareRows = order.spareRows;
    for (int at = from; at < to; at++) {
      long word = keys[at];
      int place = next[(int) ((word - min) >>> shift)]++;
      spareWords[place] = word;
      spareRows[place] = numbers[at];
    }
    for (int bucket = 0; bucket < count; bucket++) {
      order.starts[next[bucket]] = 1;
    }
    return next;
  }

  /**
   * Brings some buckets back from the spare arrays, in order. Small neighbours share one pass of
   * insertions, in which no row leaves its bucket.
   */
  private void collect(int from, int[] ends, int first, int last, boolean uniform, int level) {
    if (uniform) {
      copyBack(from, ends[last - 1]);
      return;
    }
    int small = from;
    int start = from;
    for (int bucket = first; bucket < last; start = ends[bucket++]) {
      int end = ends[bucket];
      if (end - start > SMALL) {
        insert(order.spareWords, order.spareRows, small, start);
        small = end;
        copyBack(start, end);
        if (order.isWanted(start, end)) {
          sort(start, end, level + 1);
        }
      }
    }
    insert(order.spareWords, order.spareRows, small, start);
  }

  private void copyBack(int from, int to) {
    System.arraycopy(order.spareWords, from, words, from, to - from);
    System.arraycopy(order.spareRows, from, rows, from, to - from);
  }

  private void insert(long[] fromWords, int[] fromRows, int from, int to) {
    long[] keys = words;
    int[] numbers = rows;
    for (int at = from; at < to; at++) {
      long word = fromWords[at];
      int row = fromRows[at];
      int place = at;
      for (; place > from && keys[place - 1] > word; place--) {
        keys[place] = keys[place - 1];
        numbers[place] = numbers[place - 1];
      }
      keys[place] = word;
      numbers[place] = row;
    }
    mark(from, to);
  }

  private void mark(int from, int to) {
    long[] keys = words;
    byte[] starts = order.starts;
    for (int at = from + 1; at < to; at++) {
      long difference = keys[at] ^ keys[at - 1];
      starts[at] = (byte) ((difference | -difference) >>> (Long.SIZE - 1));
    }
  }

  private void reverse(int from, int to) {
    for (int low = from, high = to - 1; low < high; low++, high--) {
      long word = words[low];
      words[low] = words[high];
      words[high] = word;
      int row = rows[low];
      rows[low] = rows[high];
      rows[high] = row;
    }
  }
}
