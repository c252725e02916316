package dev.sieve.runtime.sort;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Divides ties by a column of strings or binaries. It copies a slice of each value, and sorts by
 * one word of the slices after another, skipping what all of a tie have in common. Rows that a
 * whole slice leaves tied get another, from where they first differ. One thread uses it.
 */
final class StringSort {
  /** The most that is copied of a value. */
  static final int SLICE_BYTES = 112;

  private static final int PAGE_BITS = 18;
  private static final int LENGTH_BITS = 8;

  /** Skipping a shorter common prefix does not pay for the pass that finds it. */
  private static final int LEAST_SKIP = 4;

  private final Arrangement order;
  private final Column column;
  private final SortKey key;
  private final SortBytes reader;
  private final RadixSort radix;

  /** The ties that need another slice, with the bytes that their values are known to share. */
  private final Deque<Tie> pending = new ArrayDeque<>();

  private byte[][] pages = {new byte[0]};
  private int page;
  private int filled;

  /**
   * While a tie is sorted, its entries in {@link Arrangement#rows} index these two: the real row,
   * and the page, offset and length of its slice.
   */
  private int[] members = new int[0];

  private long[] slices = new long[0];

  private record Tie(int from, int to, int depth) {}

  StringSort(Arrangement order, Column column, SortKey key, RadixSort radix) {
    this.order = order;
    this.column = column;
    this.key = key;
    this.reader = new SortBytes(key.order());
    this.radix = radix;
  }

  /** Sorts a tie that has no NULL. */
  void sort(int from, int to) {
    sortBySlices(from, to, 0);
    for (Tie tie; (tie = pending.poll()) != null; ) {
      order.execution.checkStop();
      int depth = firstDifference(tie);
      if (depth >= 0) {
        sortBySlices(tie.from, tie.to, depth);
      }
    }
  }

  /** How many bytes all values of a tie begin with, or -1 if they are equal. */
  private int firstDifference(Tie tie) {
    var prefix =
        new SortBytes.Visitor() {
          byte[] first = new byte[0];
          int shared = Integer.MAX_VALUE;

          @Override
          public void visit(int position, byte[] data, int start, int end) {
            if (position == tie.from) {
              first = Arrays.copyOfRange(data, start + tie.depth, end);
            } else {
              int at = Arrays.mismatch(first, 0, first.length, data, start + tie.depth, end);
              shared = at < 0 ? shared : Math.min(shared, at);
            }
          }
        };
    reader.forEach(column, order.rows, tie.from, tie.to, prefix);
    return prefix.shared == Integer.MAX_VALUE ? -1 : tie.depth + prefix.shared;
  }

  private void sortBySlices(int from, int to, int depth) {
    int count = to - from;
    if (members.length < count) {
      members = new int[count];
      slices = new long[count];
    }
    int[] rows = order.rows;
    System.arraycopy(rows, from, members, 0, count);
    page = 0;
    filled = 0;
    reader.forEach(
        column,
        members,
        0,
        count,
        (i, data, start, end) ->
            slices[i] = copy(data, start + depth, Math.min(end - start - depth, SLICE_BYTES)));
    for (int i = 0; i < count; i++) {
      rows[from + i] = i;
    }
    sortByWords(from, to, 0, depth, radix);
    for (int at = from; at < to; at++) {
      rows[at] = members[rows[at]];
    }
  }

  /**
   * Sorts rows whose slices, which begin at {@code depth}, share their first {@code known} bytes.
   */
  private void sortByWords(int from, int to, int known, int depth, RadixSort sort) {
    int offset = skipCommon(from, to, known);
    if (offset < 0) {
      noteEqual(from, to, depth);
      return;
    }
    int[] rows = order.rows;
    long[] words = order.words;
    long flip = key.descending() ? -1 : 0;
    for (int at = from; at < to; at++) {
      long slice = slices[rows[at]];
      int start = start(slice);
      words[at] = SortBytes.word(page(slice), start + offset, start + length(slice)) ^ flip;
    }
    sort.sort(from, to);
    if (to - from < RadixSort.LARGE) {
      sortTies(from, to, offset, depth, sort);
    } else {
      order.forEachSpan(
          from,
          to,
          true,
          (start, end) -> sortTies(start, end, offset, depth, new RadixSort(order)));
    }
  }

  /** Goes on with the ties that the words at an offset have left. */
  private void sortTies(int from, int to, int offset, int depth, RadixSort sort) {
    order.forEachTie(
        from,
        to,
        (start, end) -> {
          if (SortBytes.goesOn(key.descending() ? ~order.words[start] : order.words[start])) {
            sortByWords(start, end, offset + SortBytes.PER_WORD, depth, sort);
          } else {
            noteEqual(start, end, depth);
          }
        });
  }

  /** Where the slices of a tie begin to differ, or some way before. It is -1 if they are equal. */
  private int skipCommon(int from, int to, int known) {
    int[] rows = order.rows;
    long first = slices[rows[from]];
    byte[] firstPage = page(first);
    int firstStart = start(first) + known;
    int shared = length(first) - known;
    boolean equal = true;
    for (int at = from + 1; at < to; at++) {
      long slice = slices[rows[at]];
      int length = length(slice) - known;
      equal &= length == shared;
      int common =
          SortBytes.commonPrefix(
              firstPage, firstStart, page(slice), start(slice) + known, Math.min(shared, length));
      equal &= common == shared;
      shared = common;
      if (!equal && shared < LEAST_SKIP) {
        return known;
      }
    }
    return equal ? -1 : known + shared;
  }

  private void noteEqual(int from, int to, int depth) {
    if (length(slices[order.rows[from]]) == SLICE_BYTES) {
      synchronized (pending) {
        pending.add(new Tie(from, to, depth + SLICE_BYTES));
      }
    }
  }

  private long copy(byte[] data, int start, int length) {
    if (filled + length + BytesVector.SLACK > pages[page].length) {
      makeRoom();
    }
    System.arraycopy(data, start, pages[page], filled, length);
    long slice = ((long) page << PAGE_BITS | filled) << LENGTH_BITS | length;
    filled += length;
    return slice;
  }

  /** The first page grows, and the others are made whole. */
  private void makeRoom() {
    if (pages[page].length < 1 << PAGE_BITS) {
      pages[page] = Arrays.copyOf(pages[page], Math.max(256, 2 * pages[page].length));
      return;
    }
    filled = 0;
    if (++page == pages.length) {
      pages = Arrays.copyOf(pages, 2 * page);
    }
    if (pages[page] == null) {
      pages[page] = new byte[1 << PAGE_BITS];
    }
  }

  private byte[] page(long slice) {
    return pages[(int) (slice >>> (PAGE_BITS + LENGTH_BITS))];
  }

  private static int start(long slice) {
    return (int) (slice >>> LENGTH_BITS) & ((1 << PAGE_BITS) - 1);
  }

  private static int length(long slice) {
    return (int) slice & ((1 << LENGTH_BITS) - 1);
  }
}
