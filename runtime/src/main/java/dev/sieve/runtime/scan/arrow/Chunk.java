package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a scan reads from one record batch.
 *
 * @param bytes about how large its buffers are
 * @param compressed whether a column costs time to load
 * @param columns one for each {@link ScanColumn}
 * @param memory to be closed once no thread reads the chunk
 */
record Chunk(long rows, long bytes, boolean compressed, List<Values> columns, Resource memory) {
  /** One column of the chunk. Several threads may slice it at once. */
  @FunctionalInterface
  interface Values {
    Column slice(long first, int count);
  }

  /** The chunks of one scan, in order. */
  interface Cursor extends Resource {
    /** The next chunk, which has at least one row, or null at the end. */
    @Nullable Chunk next();

    /**
     * Throws if the data has changed under the scan. Any thread may call it, as often as it likes.
     */
    default void checkUnchanged() {}
  }
}
