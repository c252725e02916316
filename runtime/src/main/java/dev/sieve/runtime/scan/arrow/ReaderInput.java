package dev.sieve.runtime.scan.arrow;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.table.ChunkSource;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A host's readers: a new one for each scan, which the scan closes. */
public final class ReaderInput implements Dataset {
  private static final Origin ORIGIN = new Origin("a table's ArrowReader");

  private final Supplier<? extends ArrowReader> readers;
  private final Supplier<List<DataField>> fields = Suppliers.memoize(this::readFields);

  public ReaderInput(Supplier<? extends ArrowReader> readers) {
    this.readers = readers;
  }

  @Override
  public Origin origin() {
    return ORIGIN;
  }

  @Override
  public List<DataField> fields() {
    return fields.get();
  }

  @Override
  public OptionalLong rowCount() {
    return OptionalLong.empty();
  }

  /** A host that has not asked for threads does not expect its reader to be called by one. */
  @Override
  public Source open(List<DataField> planned, ScanRun run) {
    return new ChunkSource(
        ReaderCursor.of(readers.get(), planned, run, false, ORIGIN),
        run,
        !run.execution().settings().onlyIdleCores());
  }

  private List<DataField> readFields() {
    try (ArrowReader reader = readers.get()) {
      return ArrowTypes.fields(Vectors.schema(reader.getVectorSchemaRoot(), reader, ORIGIN));
    } catch (IOException e) {
      throw ORIGIN.error(e.toString(), e);
    }
  }
}
