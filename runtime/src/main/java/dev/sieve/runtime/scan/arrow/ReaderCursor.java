package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a host's reader, and closes it. A reader may overwrite its vectors with the next record
 * batch while other threads still work on the last, so the needed columns are copied out of it.
 */
final class ReaderCursor implements Chunk.Cursor {
  private final ArrowReader reader;
  private final ScanRun run;
  private final boolean onHeap;
  private final Origin origin;
  private final List<ArrowColumn> columns = new ArrayList<>();
  private final IdentityHashMap<Field, Copied> dictionaries = new IdentityHashMap<>();
  private final Resources resources = new Resources();

  /** The copy of a dictionary, and the buffers that it was made from. */
  private record Copied(
      List<ArrowBuf> source, ArrayData array, DictionaryEntries entries, Copies copies) {}

  private ReaderCursor(ArrowReader reader, ScanRun run, boolean onHeap, Origin origin) {
    this.reader = reader;
    this.run = run;
    this.onHeap = onHeap;
    this.origin = origin;
    resources.add(this::closeReader);
    resources.add(() -> dictionaries.values().forEach(last -> last.copies.close()));
  }

  /**
   * Finds the scan's columns by their names among the reader's, which may be fewer than planned.
   *
   * @param onHeap whether a batch must stay readable after its chunk is closed
   */
  static ReaderCursor of(
      ArrowReader reader, List<DataField> planned, ScanRun run, boolean onHeap, Origin origin) {
    ReaderCursor cursor = new ReaderCursor(reader, run, onHeap, origin);
    try {
      cursor.findColumns(planned);
      return cursor;
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, cursor);
      throw e;
    }
  }

  @Override
  public @Nullable Chunk next() {
    try {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        if (root.getRowCount() > 0) {
          Copies copies = new Copies(run);
          return Vectors.chunk(
              root, columns, this::dictionary, onHeap ? copies::keepOnHeap : copies::keep, copies);
        }
        run.execution().checkStop();
      }
      return null;
    } catch (IOException e) {
      throw origin.error(e.toString(), e);
    }
  }

  @Override
  public void close() {
    resources.close();
  }

  private void findColumns(List<DataField> planned) {
    Schema schema;
    try {
      schema = Vectors.schema(reader.getVectorSchemaRoot(), reader, origin);
    } catch (IOException e) {
      throw origin.error(e.toString(), e);
    }
    List<DataField> fields = ArrowTypes.fields(schema);
    int[] places = DataField.match(planned, fields);
    for (ScanColumn column : run.columns()) {
      int place = places[column.index()];
      if (place < 0 || !column.canShow(fields.get(place))) {
        throw Dataset.changed(origin, planned, fields);
      }
      columns.add(
          new ArrowColumn(
              place, schema.getFields().get(place), column.from(fields.get(place).type(), origin)));
    }
  }

  private void closeReader() {
    try {
      reader.close();
    } catch (IOException e) {
      throw origin.error(e.toString(), e);
    }
  }

  /** The same entries for as long as the dictionary is unchanged, so that it is tested once. */
  private DictionaryEntries dictionary(ArrowColumn column, Field field) {
    FieldVector vector = Vectors.dictionary(field, reader);
    Copied last = dictionaries.get(field);
    if (last != null && isUntouched(vector, last)) {
      return last.entries;
    } else if (last != null) {
      last.copies.close();
    }
    Copies copies = new Copies(run);
    try {
      ArrayData array =
          Vectors.array(
              vector,
              ArrowTypes.valuesOf(field),
              inner -> dictionary(column, inner),
              copies::keepOnHeap,
              column.origin());
      DictionaryEntries entries =
          last != null && last.array.hasSameBytes(array)
              ? last.entries
              : column.entries(field, List.of(array));
      dictionaries.put(field, new Copied(Vectors.buffers(vector), array, entries, copies));
      return entries;
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, copies);
      throw e;
    }
  }

  /**
   * Arrow's IPC readers append to a dictionary or give it new buffers; others may overwrite.
   * Buffers are compared by identity, since a new one may lie where a freed one did.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean isUntouched(FieldVector vector, Copied last) {
    List<ArrowBuf> now = Vectors.buffers(vector);
    return (reader instanceof ArrowStreamReader || reader instanceof ArrowFileReader)
        && vector.getValueCount() == last.array.length()
        && now.size() == last.source.size()
        && IntStream.range(0, now.size()).allMatch(i -> now.get(i) == last.source.get(i));
  }
}
