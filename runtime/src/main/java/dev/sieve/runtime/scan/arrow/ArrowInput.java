package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.arrow.column.Origin;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Arrow data that any number of scans may read, one after another or at once. */
public abstract sealed class ArrowInput permits FileInput, RootsInput, ReaderInput {
  final Origin origin;

  ArrowInput(String description) {
    this.origin = new Origin(description);
  }

  /** An IPC file or stream, whatever its extension. It is not opened until it is needed. */
  public static ArrowInput ofFile(Path file) {
    return FileInput.of(file);
  }

  /** Vectors that their owner keeps open and unchanged while a scan reads them. */
  public static ArrowInput ofRoots(List<VectorSchemaRoot> roots, DictionaryProvider dictionaries) {
    return new RootsInput(roots, dictionaries);
  }

  /** A new reader for each scan, which the scan closes. */
  public static ArrowInput ofReaders(Supplier<? extends ArrowReader> readers) {
    return new ReaderInput(readers);
  }

  /** The current schema, in which a dictionary-encoded field has the type of its values. */
  public abstract Schema schema();

  /** The current number of rows, if it is known without reading them. */
  public abstract OptionalLong rowCount();

  /** The message for a column that cannot be read. */
  public final String columnError(String column, String reason) {
    return origin.column(column).message(reason);
  }

  /**
   * A sample of one column, which is kept for as long as the data stays the same. It is null if the
   * data is empty or cannot be read, or if only a scan may read it.
   */
  public final @Nullable ColumnSample sample(Schema planned, ScanColumn column) {
    try {
      Map<Integer, Optional<ColumnSample>> samples = samples();
      return samples == null
          ? null
          : samples
              .computeIfAbsent(column.index(), index -> takeSample(planned, column))
              .orElse(null);
    } catch (SieveException e) {
      // The scan reports the fault, if the query gets as far as reading the column.
      return null;
    }
  }

  private Optional<ColumnSample> takeSample(Schema planned, ScanColumn column) {
    try (Chunk.Cursor chunks = open(planned, List.of(column))) {
      return Optional.ofNullable(Sampler.sample(chunks, rowCount().orElseThrow()));
    }
  }

  /** The samples of the current data by column, or null if it must not be sampled. */
  @Nullable Map<Integer, Optional<ColumnSample>> samples() {
    return null;
  }

  /** Starts a scan that was planned for {@code planned}. */
  abstract Chunk.Cursor open(Schema planned, List<ScanColumn> columns);

  /** Refuses data whose columns are not those that the query was planned for. */
  final void checkUnchanged(Schema planned, Schema actual) {
    List<Field> before = planned.getFields();
    List<Field> now = actual.getFields();
    if (!before.equals(now)) {
      throw origin.error(
          "its columns were " + before + " when the query was prepared, and are now " + now);
    }
  }
}
