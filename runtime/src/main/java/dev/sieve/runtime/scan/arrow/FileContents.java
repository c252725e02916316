package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.scan.arrow.column.SharedMapping;
import dev.sieve.runtime.scan.files.FileIndex;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.table.ZoneBounds;
import dev.sieve.runtime.scan.types.DataField;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;

/** One version of a file: its schema, and where its record batches lie. */
final class FileContents implements FileIndex {
  private final Schema schema;
  private final List<DataField> fields;
  private final List<Entry> batches;
  private final long rows;
  private final long bytes;
  private final SharedMapping mapping = new SharedMapping();

  /**
   * A record batch.
   *
   * @param dictionaries by id, the first array and the deltas of each dictionary that it uses
   * @param bounds what scans have found of each column, as they read it
   */
  record Entry(
      StoredBatch batch,
      Map<Long, List<StoredBatch>> dictionaries,
      Map<FileColumn, ZoneBounds> bounds) {}

  FileContents(Schema schema, List<Entry> batches, long rows) {
    this.schema = schema;
    this.fields = ArrowTypes.fields(schema);
    this.batches = batches;
    this.rows = rows;
    this.bytes = batches.stream().mapToLong(entry -> entry.batch.headerBytes()).sum();
  }

  @Override
  public List<DataField> fields() {
    return fields;
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public Chunk.Cursor open(OpenFile file, List<FileColumn> columns, ScanRun run) {
    return new FileCursor(schema, batches, file, mapping.of(file), columns, run);
  }
}
