package dev.sieve.runtime.scan.arrow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.files.FileIndex;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DeferredColumn;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.table.ZoneBounds;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** One scan of a file. It loads nothing itself, and leaves that to the threads that read. */
final class FileCursor implements Chunk.Cursor, Chunk.Watch {
  private final Iterator<FileContents.Entry> batches;
  private final OpenFile file;
  private final Region mapped;
  private final ScanRun run;
  private final List<ColumnLoader> loaders = new ArrayList<>();
  private final Copies dictionaryCopies;

  FileCursor(
      Schema schema,
      List<FileContents.Entry> batches,
      OpenFile file,
      Region mapped,
      List<FileIndex.FileColumn> columns,
      ScanRun run) {
    this.batches = batches.iterator();
    this.file = file;
    this.mapped = mapped;
    this.run = run;
    this.dictionaryCopies = new Copies(run);
    for (FileIndex.FileColumn column : columns) {
      loaders.add(new ColumnLoader(column, schema.getFields().get(column.index())));
    }
  }

  @Override
  public @Nullable Chunk next() {
    if (!batches.hasNext()) {
      verifyMapping();
      return null;
    }
    FileContents.Entry entry = batches.next();
    Copies copies = new Copies(run);
    List<Chunk.Values> columns = new ArrayList<>(loaders.size());
    for (ColumnLoader loader : loaders) {
      columns.add(new StoredValues(loader, entry, copies));
    }
    StoredBatch batch = entry.batch();
    return new Chunk(batch.rows(), batch.bytes(), batch.isCompressed(), columns, this, copies);
  }

  /** The guard notices a file that is short now. The file also notices that it was written anew. */
  @Override
  public void checkUnchanged() {
    verifyMapping();
    file.checkUnchanged();
  }

  @Override
  public void close() {
    dictionaryCopies.close();
  }

  private void verifyMapping() {
    requireNonNull(mapped.guard()).verify(file.origin());
  }

  private record Dictionary(List<StoredBatch> parts, DictionaryEntries entries) {}

  /** Loads one column, and remembers its dictionaries from one record batch to the next. */
  private final class ColumnLoader {
    final FileIndex.FileColumn key;
    final ArrowColumn column;
    private final IdentityHashMap<Field, Dictionary> dictionaries = new IdentityHashMap<>(2);

    ColumnLoader(FileIndex.FileColumn key, Field field) {
      this.key = key;
      this.column = new ArrowColumn(key.index(), field, key.conversion());
    }

    Chunk.Values load(FileContents.Entry entry, Copies copies) {
      return column.values(
          entry
              .batch()
              .load(
                  column.index(),
                  column.field(),
                  mapped,
                  copies,
                  false,
                  field -> dictionary(field, entry),
                  column.origin()));
    }

    @SuppressWarnings("ReferenceEquality") // A replaced dictionary is a new list.
    private synchronized DictionaryEntries dictionary(Field field, FileContents.Entry entry) {
      List<StoredBatch> parts =
          entry.dictionaries().getOrDefault(field.getDictionary().getId(), List.of());
      Dictionary last = dictionaries.get(field);
      if (last == null || last.parts != parts) {
        List<ArrayData> arrays = new ArrayList<>();
        for (StoredBatch part : parts) {
          arrays.add(
              part.load(
                  0,
                  ArrowTypes.valuesOf(field),
                  mapped,
                  dictionaryCopies,
                  true,
                  inner -> dictionary(inner, entry),
                  column.origin()));
        }
        last = new Dictionary(parts, column.entries(field, arrays));
        dictionaries.put(field, last);
      }
      return last.entries;
    }
  }

  /** One column of one record batch. */
  private final class StoredValues implements Chunk.Values {
    private final ColumnLoader loader;
    private final FileContents.Entry entry;
    private final Supplier<Chunk.Values> loaded;
    private final boolean fixedWidth;
    private final Supplier<ZoneBounds> bounds;

    StoredValues(ColumnLoader loader, FileContents.Entry entry, Copies copies) {
      this.loader = loader;
      this.entry = entry;
      this.loaded = Suppliers.memoize(() -> loader.load(entry, copies));
      this.fixedWidth = loader.key.conversion().stored().isFixedWidth();
      this.bounds =
          Suppliers.memoize(
              () ->
                  entry
                      .bounds()
                      .computeIfAbsent(loader.key, key -> new ZoneBounds(entry.batch().rows())));
    }

    @Override
    public Column slice(long first, int count) {
      return entry.batch().isCompressed()
          ? new DeferredColumn(fixedWidth, () -> loaded.get().slice(first, count))
          : loaded.get().slice(first, count);
    }

    @Override
    public long bytes(Column slice, long first, int count, long enough) {
      StoredBatch batch = entry.batch();
      DataType.Kind kind = loader.key.conversion().stored().kind();
      if (batch.isCompressed()
          && (kind == DataType.Kind.TEXT || kind == DataType.Kind.BINARY)
          && loader.column.field().getDictionary() == null) {
        long bytes = batch.plainBytes(loader.column.index(), mapped, loader.column.origin());
        if (bytes <= Chunk.SMALL_PAGE) {
          return bytes * count / batch.rows();
        }
      }
      return Chunk.Values.super.bytes(slice, first, count, enough);
    }

    @Override
    public boolean mayHold(ValueSet wanted) {
      ZoneBounds known = entry.bounds().get(loader.key);
      return known == null || known.mayHold(wanted);
    }

    @Override
    public Chunk.Zone zone(long row, ValueSet wanted) {
      return bounds.get().zone(row, this);
    }
  }
}
