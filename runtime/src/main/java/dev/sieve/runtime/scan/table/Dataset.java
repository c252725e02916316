package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Columnar data that any number of scans may read, one after another or at once. */
public interface Dataset {
  Origin origin();

  /** The columns that it has now. Their names are unique. */
  List<DataField> fields();

  /** An estimate of its rows, if it has one without reading them. */
  OptionalLong rowCount();

  /**
   * A sample of one column, which is kept for as long as the data stays the same. It is null if the
   * data is empty, or if only a scan may read it.
   */
  default @Nullable ColumnSample sample(ScanColumn column) {
    return null;
  }

  /** Whether a join's keys can spare it so much reading that the join should get them first. */
  default boolean skipsRows() {
    return false;
  }

  /**
   * Starts a scan.
   *
   * @param planned the fields when the query was planned. Data that no longer fits them is refused
   */
  Source open(List<DataField> planned, ScanRun run);

  /** The error for data that no longer fits a plan. */
  static SieveException changed(Origin origin, List<DataField> planned, List<DataField> now) {
    return origin.error(
        "its columns were " + planned + " when the query was prepared, and are now " + now);
  }
}
