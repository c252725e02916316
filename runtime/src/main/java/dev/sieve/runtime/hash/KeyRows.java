package dev.sieve.runtime.hash;

import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** Some rows of key columns, any number of them, which can be read again and again. */
public final class KeyRows {
  private static final int RUN = 1024;

  private final Column[] columns;
  private final int @Nullable [] members;
  private final int size;

  /** Receives a run of rows, which starts at the {@code from}-th. */
  @FunctionalInterface
  public interface Visitor {
    /** Returns whether to go on. */
    boolean visit(int from, int[] rows, int count);
  }

  /** The first {@code size} of {@code members}, or of all rows if that is null. */
  public KeyRows(Column[] columns, int @Nullable [] members, int size) {
    this.columns = columns;
    this.members = members;
    this.size = size;
  }

  public Column[] columns() {
    return columns;
  }

  public int size() {
    return size;
  }

  /** The {@code n}-th row. */
  public int row(int n) {
    return members == null ? n : members[n];
  }

  /** Goes through all the rows, and returns whether the visitor never stopped. */
  public boolean forEach(Execution execution, Visitor visitor) {
    return forEach(0, size, execution, visitor);
  }

  boolean forEach(int start, int end, Execution execution, Visitor visitor) {
    int[] rows = new int[longestRun()];
    for (int from = start, count = rows.length; from < end; from += count) {
      execution.checkStop();
      count = Math.min(Math.min(rows.length, 2 * count), end - from);
      if (members == null) {
        for (int i = 0; i < count; i++) {
          rows[i] = from + i;
        }
      } else {
        System.arraycopy(members, from, rows, 0, count);
      }
      while (count > 1 && !isBounded(rows, count)) {
        count /= 2;
      }
      if (!visitor.visit(from, rows, count)) {
        return false;
      }
    }
    return true;
  }

  /** The most rows that a visitor gets at once. */
  public int longestRun() {
    return Math.min(RUN, size);
  }

  /** A visitor may copy the keys of a run, as it would those of a batch. */
  private boolean isBounded(int[] rows, int count) {
    long bytes = 0;
    for (Column column : columns) {
      if (!column.isHeldByHost() && column.maxBytes() * count * columns.length > Batch.MAX_BYTES) {
        bytes += column.bytes(rows, count);
      }
    }
    return bytes <= Batch.MAX_BYTES;
  }
}
