package dev.sieve.runtime.vector;

import dev.sieve.runtime.Settings;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a set of columns. Nothing in a batch changes after it is made.
 *
 * <p>The first {@link #size} entries of {@link #rows} select the rows, in ascending order, all
 * below {@link Settings#MAX_BATCH_SIZE}. Keys and results are indexed by position in that
 * selection; columns are indexed by row. A batch is never empty.
 *
 * <p>A batch that one operator hands to another is <em>bounded</em>: it is one row, or its values
 * of variable length take at most {@link #MAX_BYTES}. So any operator may copy it.
 */
public final class Batch {
  /** The selection of every row. A column may recognise it, by identity, and read in bulk. */
  @SuppressWarnings("MutablePublicArray") // Hot loops index it; no one writes to it.
  public static final int[] ALL = IntStream.range(0, Settings.MAX_BATCH_SIZE).toArray();

  /** A full batch stays whole while its rows have no more than 256 bytes of strings. */
  public static final int MAX_BYTES = 1 << 20;

  private final Column[] columns;
  private final int[] rows;
  private final int size;

  /** A batch of the first {@code size} rows. */
  public Batch(Column[] columns, int size) {
    this(columns, ALL, size);
  }

  public Batch(Column[] columns, int[] rows, int size) {
    this.columns = columns;
    this.rows = rows;
    this.size = size;
  }

  public Column[] columns() {
    return columns;
  }

  public Column column(int index) {
    return columns[index];
  }

  public int[] rows() {
    return rows;
  }

  public int size() {
    return size;
  }

  /** The length of an array that has a place for each selected row. */
  public int extent() {
    return rows[size - 1] + 1;
  }

  public Batch withColumns(Column[] newColumns) {
    return new Batch(newColumns, rows, size);
  }

  /** About what a copy of the rows' values of variable length takes. */
  public long bytes() {
    long bytes = 0;
    for (Column column : columns) {
      bytes += column.maxBytes() == 0 ? 0 : column.bytes(rows, size);
    }
    return bytes;
  }

  /** The rows at the positions from {@code from} on. */
  public Batch slice(int from, int count) {
    return count == size
        ? this
        : new Batch(
            columns, from == 0 ? rows : Arrays.copyOfRange(rows, from, from + count), count);
  }

  /**
   * Keeps the rows whose truth value is {@code wanted}.
   *
   * @param scratch at least as long as the batch
   * @return this batch if every row passes, and null if none does
   */
  public @Nullable Batch where(byte[] truth, byte wanted, int[] scratch) {
    return keep(scratch, Positions.of(truth, size, wanted, scratch));
  }

  /** Keeps the rows at these ascending positions. Returns null if there are none. */
  public @Nullable Batch keep(int[] positions, int count) {
    if (count == size) {
      return this;
    }
    if (count == 0) {
      return null;
    }
    int[] kept = Arrays.copyOf(positions, count);
    if (rows != ALL) {
      for (int i = 0; i < count; i++) {
        kept[i] = rows[kept[i]];
      }
    }
    return new Batch(columns, kept, count);
  }
}
