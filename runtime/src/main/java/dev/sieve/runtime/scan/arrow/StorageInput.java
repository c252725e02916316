package dev.sieve.runtime.scan.arrow;

import com.google.common.collect.Iterators;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.table.SplitSource;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A host's own storage, which is told what a scan wants and answers with splits. */
public final class StorageInput implements Dataset {
  private static final Origin ORIGIN = new Origin("a table's ArrowStorage");

  private final List<DataField> fields;
  private final Supplier<OptionalLong> rowCount;
  private final Splitter splitter;

  /** Asks the host for its splits. */
  @FunctionalInterface
  public interface Splitter {
    Iterator<Opener> split(List<ScanColumn> columns, List<ScanRun.Wanted> wanted, Origin origin)
        throws IOException;
  }

  /** Opens one split. */
  @FunctionalInterface
  public interface Opener {
    ArrowReader open() throws IOException;
  }

  public StorageInput(Schema schema, Supplier<OptionalLong> rowCount, Splitter splitter) {
    this.fields =
        ArrowTypes.fields(new Schema(schema.getFields().stream().map(Vectors::asStored).toList()));
    this.rowCount = rowCount;
    this.splitter = splitter;
  }

  @Override
  public Origin origin() {
    return ORIGIN;
  }

  @Override
  public List<DataField> fields() {
    return fields;
  }

  @Override
  public OptionalLong rowCount() {
    return rowCount.get();
  }

  @Override
  public boolean skipsRows() {
    return true;
  }

  @Override
  public Source open(List<DataField> planned, ScanRun run) {
    return new SplitSource(
        () -> {
          try {
            return Iterators.transform(
                splitter.split(run.columns(), run.wanted(), ORIGIN),
                split -> () -> open(split, planned, run));
          } catch (IOException e) {
            throw ORIGIN.error(e.toString(), e);
          }
        },
        run);
  }

  private static Chunk.Cursor open(Opener split, List<DataField> planned, ScanRun run) {
    try {
      return ReaderCursor.of(split.open(), planned, run, true, ORIGIN);
    } catch (IOException e) {
      throw ORIGIN.error(e.toString(), e);
    }
  }
}
