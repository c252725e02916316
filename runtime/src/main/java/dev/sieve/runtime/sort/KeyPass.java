package dev.sieve.runtime.sort;

import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Divides the ties in one span of an {@link Arrangement} by one key. Only tied rows are read, so a
 * key after one that tells most rows apart costs next to nothing.
 */
final class KeyPass {
  /** The rows of one read. */
  private static final int READ_ROWS = 1024;

  /** A boxed sort looks at the stop signal once in this many comparisons. */
  private static final int COMPARISONS_PER_CHECK = 1 << 16;

  private final Arrangement order;
  private final Column column;
  private final SortKey key;
  private final int from;
  private final int to;
  private final RadixSort radix;
  private final SortWords reader;

  /** The rows that wait to be read, and their positions. */
  private final int[] rows;

  private final int[] positions;
  private int waiting;

  /** 1 for each NULL, from the span's start. Null until there is one. */
  private byte @Nullable [] nulls;

  private boolean exact = true;
  private int comparisons;

  private record Boxed(@Nullable Object key, int row) {}

  KeyPass(Arrangement order, Column column, SortKey key, int from, int to) {
    this.order = order;
    this.column = column;
    this.key = key;
    this.from = from;
    this.to = to;
    this.radix = new RadixSort(order);
    this.reader = new SortWords(key);
    this.rows = new int[Math.min(READ_ROWS, to - from)];
    this.positions = new int[rows.length];
  }

  void run() {
    if (!key.order().isNumeric() && !key.order().isBytes()) {
      order.forEachTie(from, to, this::sortBoxed);
      return;
    }
    order.forEachTie(from, to, this::list);
    read();
    Arrangement.TieVisitor sort =
        key.order().isBytes() ? new StringSort(order, column, key, radix)::sort : this::sortByWords;
    byte[] flags = nulls;
    order.forEachTie(
        from,
        to,
        flags == null
            ? sort
            : (start, end) -> order.setNullsAside(start, end, flags, from, key.nullsFirst(), sort));
  }

  private void list(int start, int end) {
    for (int at = start; at < end; ) {
      int count = Math.min(end - at, rows.length - waiting);
      int[] source = order.rows;
      for (int i = 0, base = waiting; i < count; i++) {
        rows[base + i] = source[at + i];
        positions[base + i] = at + i;
      }
      at += count;
      waiting += count;
      if (waiting == rows.length) {
        read();
      }
    }
  }

  /** Reads the words of the waiting rows, or for strings only which are NULL. */
  private void read() {
    int count = waiting;
    waiting = 0;
    if (count == 0) {
      return;
    }
    if (key.order().isBytes()) {
      byte[] flags = new byte[count];
      column.readNulls(rows, count, flags);
      noteNulls(flags, count);
      return;
    }
    long[] words = reader.read(column, rows, count);
    exact &= reader.isExact();
    if (positions[count - 1] - positions[0] == count - 1) {
      System.arraycopy(words, 0, order.words, positions[0], count);
    } else {
      for (int i = 0; i < count; i++) {
        order.words[positions[i]] = words[i];
      }
    }
    if (reader.hasNulls()) {
      noteNulls(reader.nulls(), count);
    }
  }

  private void noteNulls(byte[] flags, int count) {
    byte[] all = nulls;
    if (all == null) {
      int any = 0;
      for (int i = 0; i < count; i++) {
        any |= flags[i];
      }
      if (any == 0) {
        return;
      }
      all = new byte[to - from];
      nulls = all;
    }
    for (int i = 0; i < count; i++) {
      all[positions[i] - from] = flags[i];
    }
  }

  private void sortByWords(int start, int end) {
    radix.sort(start, end);
    if (!exact) {
      order.forEachTie(start, end, this::sortBoxed);
    }
  }

  /** The fall-back, for collators, rows, arrays, and decimals that no word holds. */
  private void sortBoxed(int start, int end) {
    Boxed[] boxed = new Boxed[end - start];
    for (int i = 0; i < boxed.length; i++) {
      int row = order.rows[start + i];
      boxed[i] = new Boxed(key.key(column.get(row)), row);
      checkStop();
    }
    Arrays.sort(boxed, this::compare);
    for (int i = 0; i < boxed.length; i++) {
      order.rows[start + i] = boxed[i].row;
      if (i > 0 && compare(boxed[i - 1], boxed[i]) != 0) {
        order.starts[start + i] = 1;
      }
    }
  }

  private int compare(Boxed a, Boxed b) {
    checkStop();
    return key.compare(a.key, b.key);
  }

  private void checkStop() {
    if (++comparisons % COMPARISONS_PER_CHECK == 0) {
      order.execution.checkStop();
    }
  }
}
