package dev.sieve.runtime.scan.arrow;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.DeferredColumn;
import dev.sieve.runtime.scan.arrow.column.DictionaryEntries;
import dev.sieve.runtime.scan.arrow.column.MappingGuard;
import dev.sieve.runtime.scan.arrow.column.Origin;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** One scan of a file. It loads nothing itself, and leaves that to the threads that read. */
final class FileCursor implements Chunk.Cursor {
  /** Asking the file system takes a few microseconds, so a scan asks no more often than this. */
  private static final long CHECK_NANOS = 1_000_000;

  private final MappingGuard guard;
  private final Origin origin;
  private final BooleanSupplier overwritten;
  private volatile long lastCheck = System.nanoTime();
  private final Iterator<FileContents.Entry> batches;
  private final List<ColumnLoader> loaders;

  FileCursor(
      FileContents contents, List<ScanColumn> columns, Origin origin, BooleanSupplier overwritten) {
    this.guard = contents.guard();
    this.origin = origin;
    this.overwritten = overwritten;
    this.batches = contents.batches().iterator();
    this.loaders = new ArrayList<>(columns.size());
    for (ScanColumn column : columns) {
      loaders.add(new ColumnLoader(column, column.origin(origin)));
    }
  }

  @Override
  public @Nullable Chunk next() {
    if (!batches.hasNext()) {
      checkNow();
      return null;
    }
    FileContents.Entry entry = batches.next();
    Copies copies = new Copies();
    List<Chunk.Values> columns = new ArrayList<>(loaders.size());
    for (ColumnLoader loader : loaders) {
      columns.add(loader.values(entry, copies));
    }
    StoredBatch batch = entry.batch();
    return new Chunk(batch.rows(), batch.bytes(), batch.isCompressed(), columns, copies);
  }

  /** The guard notices a file that is short now. This also notices one that was written anew. */
  @Override
  public void checkUnchanged() {
    if (System.nanoTime() - lastCheck > CHECK_NANOS) {
      checkNow();
    }
  }

  private void checkNow() {
    lastCheck = System.nanoTime();
    guard.verify(origin);
    if (overwritten.getAsBoolean()) {
      throw MappingGuard.changed(origin, null);
    }
  }

  @Override
  public void close() {}

  /** Loads one column, and remembers its dictionary from one record batch to the next. */
  private static final class ColumnLoader {
    private final ScanColumn column;
    private final Origin origin;
    private @Nullable List<StoredBatch> dictionaryParts;
    private @Nullable Supplier<DictionaryEntries> dictionary;

    ColumnLoader(ScanColumn column, Origin origin) {
      this.column = column;
      this.origin = origin;
    }

    Chunk.Values values(FileContents.Entry entry, Copies copies) {
      Supplier<DictionaryEntries> entries = dictionary(entry);
      Supplier<Chunk.Values> values =
          Suppliers.memoize(
              () ->
                  column.values(
                      entry.batch().load(column.index(), copies, origin),
                      entries == null ? null : entries.get(),
                      origin));
      return entry.batch().isCompressed()
          ? (first, count) -> new DeferredColumn(() -> values.get().slice(first, count))
          : (first, count) -> values.get().slice(first, count);
    }

    @SuppressWarnings("ReferenceEquality") // A replaced dictionary is a new list.
    private @Nullable Supplier<DictionaryEntries> dictionary(FileContents.Entry entry) {
      DictionaryEncoding encoding = column.field().getDictionary();
      if (encoding != null) {
        List<StoredBatch> parts = entry.dictionaries().getOrDefault(encoding.getId(), List.of());
        if (parts != dictionaryParts) {
          dictionaryParts = parts;
          dictionary = Suppliers.memoize(() -> load(parts));
        }
      }
      return dictionary;
    }

    private DictionaryEntries load(List<StoredBatch> parts) {
      List<ArrayData> arrays = parts.stream().map(part -> part.load(0, null, origin)).toList();
      return new DictionaryEntries(arrays, column.format(), origin);
    }
  }
}
