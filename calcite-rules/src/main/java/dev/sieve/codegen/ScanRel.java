package dev.sieve.codegen;

import dev.sieve.runtime.scan.Scan;
import org.apache.calcite.util.ImmutableBitSet;

/** A leaf that reads a table as batches. The join filters that reach it are handed to its scan. */
public interface ScanRel extends SieveRel {
  /** Returns the scan. Of its columns, only the {@code needed} ones are read. */
  @Override
  Scan implementBatches(Codegen codegen, ImmutableBitSet needed);

  /** Whether the source itself skips the rows that a join filter drops, as a database does. */
  default boolean skipsFilteredRows() {
    return false;
  }
}
