package dev.sieve.parquet;

import dev.sieve.files.DatasetTable;
import dev.sieve.runtime.scan.files.FileFormat;
import dev.sieve.runtime.scan.files.FileSet;
import dev.sieve.runtime.scan.parquet.ParquetFormat;
import java.nio.file.Path;
import java.util.List;
import org.apiguardian.api.API;

/**
 * Parquet files as a table, to be added to any Calcite schema. Sieve reads it in its columns, and
 * skips what a query's conditions rule out; without Sieve it is a plain table of rows. Any number
 * of connections and threads may share it.
 *
 * <p>Each query sees the latest files and rows. The columns are fixed when they are first asked
 * for, and a scan that finds values that they cannot hold fails.
 */
@API(status = API.Status.STABLE)
public final class ParquetTable extends DatasetTable {
  ParquetTable(FileSet files) {
    super("Parquet", files);
  }

  /** The table of these files, and of the files in these folders. */
  public static ParquetTable of(Path... paths) {
    return of(List.of(paths));
  }

  /** The table of these files, and of the files in these folders. */
  public static ParquetTable of(List<Path> paths) {
    return new ParquetTable(FileSet.of(format(), paths));
  }

  static FileFormat format() {
    try {
      Class.forName("org.apache.parquet.format.FileMetaData");
    } catch (ClassNotFoundException | LinkageError e) {
      throw new IllegalStateException(
          "Parquet tables need org.apache.parquet:parquet-column on the class path. It is an"
              + " optional dependency of Sieve",
          e);
    }
    return ParquetFormat.INSTANCE;
  }
}
