package dev.sieve.runtime.sort;

import dev.sieve.runtime.pipeline.Execution;
import java.util.function.IntConsumer;

/**
 * The arrays on which a sort works, by position. The rows are in order but for the <em>ties</em>:
 * ranges of rows that nothing has told apart yet, each in the order of the input. Threads may work
 * on different ties at once.
 */
final class Arrangement {
  /** A row's number and its word, each with a spare, and its flag. */
  static final int BYTES_PER_ROW = 2 * (Integer.BYTES + Long.BYTES) + 1;

  private static final int SPAN_ROWS = 1 << 14;

  final int size;
  final int[] rows;
  final long[] words;
  final int[] spareRows;
  final long[] spareWords;

  /** 1 where a row differs from the one before it, and after the last. */
  final byte[] starts;

  final Execution execution;

  /** Only ties that reach into these positions are put in order. */
  private final int firstWanted;

  private final int endWanted;

  Arrangement(int[] rows, int firstWanted, int endWanted, Execution execution) {
    this.size = rows.length;
    this.rows = rows;
    this.words = new long[size];
    this.spareRows = new int[size];
    this.spareWords = new long[size];
    this.starts = new byte[size + 1];
    this.firstWanted = firstWanted;
    this.endWanted = endWanted;
    this.execution = execution;
    starts[0] = 1;
    starts[size] = 1;
  }

  /** Takes the positions of a tie. */
  @FunctionalInterface
  interface TieVisitor {
    void visit(int from, int to);
  }

  boolean isWanted(int from, int to) {
    return from < endWanted && to > firstWanted;
  }

  /** Visits each wanted tie of two rows or more. A visitor may divide its own tie. */
  void forEachTie(int from, int to, TieVisitor visitor) {
    byte[] flags = starts;
    for (int at = from + 1; at < to; at++) {
      if (flags[at] == 0) {
        int start = at - 1;
        while (flags[at] == 0) {
          at++;
        }
        if (isWanted(start, at)) {
          visitor.visit(start, at);
        }
      }
    }
  }

  /**
   * Visits the wanted positions in spans of whole ties, which the cache holds unless a tie is
   * large.
   *
   * @param shared whether other threads may visit too
   */
  void forEachSpan(int from, int to, boolean shared, TieVisitor visitor) {
    int[] borders = new int[(to - from) / SPAN_ROWS + 2];
    borders[0] = from;
    int count = 0;
    for (int at = from; at < to; borders[++count] = at) {
      at += Math.min(SPAN_ROWS, to - at);
      while (starts[at] == 0) {
        at++;
      }
    }
    IntConsumer visit =
        span -> {
          if (isWanted(borders[span], borders[span + 1])) {
            execution.checkStop();
            visitor.visit(borders[span], borders[span + 1]);
          }
        };
    if (shared && count > 1 && execution.scheduler().parallelism() > 1) {
      execution.scheduler().forEach(count, visit);
    } else {
      for (int span = 0; span < count; span++) {
        visit.accept(span);
      }
    }
  }

  /**
   * Moves the NULLs of a tie to one end, where they are a tie of their own, and visits the rest.
   *
   * @param nulls 1 for each NULL, at its position less {@code offset}
   */
  void setNullsAside(
      int from, int to, byte[] nulls, int offset, boolean nullsFirst, TieVisitor rest) {
    int kept = from;
    int aside = from;
    for (int at = from; at < to; at++) {
      int row = rows[at];
      int isNull = nulls[at - offset];
      words[kept] = words[at];
      rows[kept] = row;
      spareRows[aside] = row;
      kept += 1 - isNull;
      aside += isNull;
    }
    int count = aside - from;
    if (count > 0 && nullsFirst) {
      System.arraycopy(rows, from, rows, from + count, kept - from);
      System.arraycopy(words, from, words, from + count, kept - from);
    }
    System.arraycopy(spareRows, from, rows, nullsFirst ? from : kept, count);
    int border = nullsFirst ? from + count : kept;
    if (border > from && border < to) {
      starts[border] = 1;
    }
    int first = nullsFirst ? border : from;
    int end = nullsFirst ? to : border;
    if (end - first > 1 && isWanted(first, end)) {
      rest.visit(first, end);
    }
  }
}
