package dev.sieve.runtime.scan.files;

import com.google.common.collect.Range;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.DataField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of one version of a file without reading its rows. Scans share it. */
public interface FileIndex {
  /** The columns, whose names are unique. */
  List<DataField> fields();

  long rows();

  /** About the heap that it takes. */
  long bytes();

  /** Starts to read some columns. The file stays open until the last chunk is closed. */
  Chunk.Cursor open(OpenFile file, List<FileColumn> columns, ScanRun run);

  /** What the file records about a column, or null if it records nothing. */
  default @Nullable Summary summary(FileColumn column) {
    return null;
  }

  /**
   * A column of the file that a scan reads.
   *
   * @param index its place among the {@link #fields}
   */
  record FileColumn(int index, Conversion conversion) {}

  /** The NULLs of a column, and the range of its numbers unless that is not known. */
  record Summary(long nulls, @Nullable Range<Double> range) {}
}
