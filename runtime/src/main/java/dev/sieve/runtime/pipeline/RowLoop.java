package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import java.util.function.BooleanSupplier;

/**
 * The loop of a source that gives one row at a time. Such rows gain nothing from batches, so the
 * first filters and projections of a pipeline run inside the loop, on the source's own row.
 */
public interface RowLoop extends BatchStream {
  /** The one batch that the loop gives again and again. Its columns show the current row. */
  Batch row();

  /** Skips the rows that fail a test of one column of {@link #row}. */
  void keep(ValueTest test);

  /** Skips the rows on which a test, of what {@link #row} is now, fails. */
  void keep(BooleanSupplier test);

  /** Makes these columns, which show the current row too, those of {@link #row}. */
  void show(Column[] columns);
}
