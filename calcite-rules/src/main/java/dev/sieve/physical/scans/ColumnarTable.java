package dev.sieve.physical.scans;

import dev.sieve.runtime.Settings;
import org.apache.calcite.rel.core.TableScan;

/** A table that can give its columns as batches. Rules find it with {@code RelOptTable.unwrap}. */
public interface ColumnarTable {
  /** The node that reads all columns in place of one of Calcite's Enumerable scans. */
  ColumnarScan replace(TableScan scan, Settings settings);
}
