package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a scan reads from one record batch or row group.
 *
 * @param bytes about how large they are
 * @param compressed whether a column costs time to load
 * @param columns one for each {@link ScanColumn}
 * @param file the file that the chunk is part of. Only a chunk that has one can skip rows
 * @param memory to be closed once no thread reads the chunk
 */
public record Chunk(
    long rows,
    long bytes,
    boolean compressed,
    List<Values> columns,
    @Nullable Watch file,
    Resource memory) {

  /**
   * The values of a compressed page of up to this size are taken to be of average length, so that
   * it need not be decompressed to bound a batch. No batch is larger than its page.
   */
  public static final long SMALL_PAGE = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 128);

  /** One column of the chunk. Several threads may use it at once. */
  @FunctionalInterface
  public interface Values {
    /** Some rows, which end at {@link #pageEnd} or before. */
    Column slice(long first, int count);

    /** The end of the rows that can be in one slice with this one. */
    default long pageEnd(long row) {
      return Long.MAX_VALUE;
    }

    /**
     * About what a copy of the first rows of a slice takes. Any larger figure will do that is no
     * more than {@code enough}.
     */
    default long bytes(Column slice, long first, int count, long enough) {
      long most = slice.maxBytes() * count;
      return most <= enough ? most : slice.bytes(Batch.ALL, count);
    }

    /** Whether any row may have one of these values. */
    default boolean mayHold(ValueSet wanted) {
      return true;
    }

    /** What finer statistics say about the rows from this one on, or null if there are none. */
    default @Nullable Zone zone(long row, ValueSet wanted) {
      return null;
    }
  }

  /** The values that a column may have in some rows, up to {@code end}. */
  public record Zone(long end, ValueSet values) {}

  /** Notices that the data has changed under a scan. */
  @FunctionalInterface
  public interface Watch {
    /** Throws if it has. Any thread may call this, as often as it likes. */
    void checkUnchanged();
  }

  /** The chunks of one scan, in order. They stay readable after it is closed. */
  public interface Cursor extends Resource {
    /** The next chunk, which has at least one row, or null at the end. */
    @Nullable Chunk next();
  }
}
