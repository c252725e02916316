package dev.sieve.runtime.scan.arrow;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.DictionaryEntries;
import dev.sieve.runtime.scan.arrow.column.Origin;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A host's readers. A reader may overwrite its vectors with the next record batch while other
 * threads still work on the last, so the columns that a scan needs are copied out of it.
 */
final class ReaderInput extends ArrowInput {
  private final Supplier<? extends ArrowReader> readers;
  private final Supplier<Schema> schema = Suppliers.memoize(this::readSchema);

  ReaderInput(Supplier<? extends ArrowReader> readers) {
    super("a table's ArrowReader");
    this.readers = readers;
  }

  @Override
  public Schema schema() {
    return schema.get();
  }

  @Override
  public OptionalLong rowCount() {
    return OptionalLong.empty();
  }

  @Override
  Chunk.Cursor open(Schema planned, List<ScanColumn> columns) {
    Cursor cursor = new Cursor(readers.get(), columns);
    try {
      checkUnchanged(planned, cursor.schema());
      return cursor;
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, cursor);
      throw e;
    }
  }

  private Schema readSchema() {
    try (Cursor cursor = new Cursor(readers.get(), List.of())) {
      return cursor.schema();
    }
  }

  /** Buffers are compared by identity, since a new one may lie where a freed one did. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(List<ArrowBuf> some, List<ArrowBuf> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size()).allMatch(i -> some.get(i) == others.get(i));
  }

  /** The copy of a dictionary, and the buffers that it was made from. */
  private record Copied(List<ArrowBuf> source, ArrayData array, DictionaryEntries entries) {}

  private final class Cursor implements Chunk.Cursor {
    private final ArrowReader reader;
    private final List<ScanColumn> columns;
    private final IdentityHashMap<ScanColumn, Copied> dictionaries = new IdentityHashMap<>();
    private boolean closed;

    Cursor(ArrowReader reader, List<ScanColumn> columns) {
      this.reader = reader;
      this.columns = columns;
    }

    Schema schema() {
      try {
        return Vectors.schema(reader.getVectorSchemaRoot(), reader, origin);
      } catch (IOException e) {
        throw origin.error(e.toString(), e);
      }
    }

    @Override
    public @Nullable Chunk next() {
      try {
        while (reader.loadNextBatch()) {
          VectorSchemaRoot root = reader.getVectorSchemaRoot();
          if (root.getRowCount() > 0) {
            Copies copies = new Copies();
            return Vectors.chunk(root, columns, this::dictionary, copies::keep, copies, origin);
          }
        }
        return null;
      } catch (IOException e) {
        throw origin.error(e.toString(), e);
      }
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        try {
          reader.close();
        } catch (IOException e) {
          throw origin.error(e.toString(), e);
        }
      }
    }

    /** The same entries for as long as the dictionary is unchanged, so that it is tested once. */
    private DictionaryEntries dictionary(ScanColumn column) {
      FieldVector vector = Vectors.dictionary(column, reader);
      Copied last = dictionaries.get(column);
      if (last != null && isUntouched(vector, last)) {
        return last.entries();
      }
      Origin own = column.origin(origin);
      ArrayData array = Vectors.array(vector, Copies::onHeap, own);
      DictionaryEntries entries =
          last != null && last.array().hasSameBytes(array)
              ? last.entries()
              : new DictionaryEntries(List.of(array), column.format(), own);
      dictionaries.put(column, new Copied(Vectors.buffers(vector), array, entries));
      return entries;
    }

    /** Arrow's IPC readers append to a dictionary or give it new buffers; others may overwrite. */
    private boolean isUntouched(FieldVector vector, Copied last) {
      return (reader instanceof ArrowStreamReader || reader instanceof ArrowFileReader)
          && vector.getValueCount() == last.array().length()
          && isSame(Vectors.buffers(vector), last.source());
    }
  }
}
