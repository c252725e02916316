package dev.sieve.runtime.scan.files;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.DictionaryColumn;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.table.ScanMemory;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.table.SharedResource;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Widening;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of a table one after another, each by the columns that it has when it is opened.
 * A file whose partitions rule it out is not opened.
 */
final class PartCursor implements Chunk.Cursor {
  private final FileFormat format;
  private final Iterator<PartFile> parts;
  private final List<DataField> planned;
  private final ScanRun run;

  private @Nullable Reading reading;

  /** The columns of the last file, and where it had each planned one. */
  private List<DataField> stored = List.of();

  private int[] places = new int[0];

  /**
   * An open file.
   *
   * @param constants for each column of the scan, its one value, or null if the file has the column
   */
  private record Reading(
      OpenFile file,
      SharedResource holders,
      Chunk.Cursor chunks,
      List<@Nullable OneValue> constants) {}

  /** A partition, or a column that the file lacks. */
  private record OneValue(Column column) implements Chunk.Values {
    @Override
    public Column slice(long first, int count) {
      return column;
    }

    @Override
    public boolean mayHold(ValueSet wanted) {
      return wanted.mayContain(column.get(0));
    }
  }

  PartCursor(FileFormat format, List<PartFile> parts, List<DataField> planned, ScanRun run) {
    this.format = format;
    this.parts = parts.iterator();
    this.planned = planned;
    this.run = run;
  }

  @Override
  public @Nullable Chunk next() {
    while (true) {
      Reading current = reading;
      if (current != null) {
        Chunk chunk = current.chunks.next();
        if (chunk != null) {
          return complete(chunk, current);
        }
        current.file.checkNow();
        close();
      }
      if (!parts.hasNext()) {
        return null;
      }
      run.execution().checkStop();
      PartFile part = parts.next();
      if (mayHoldWanted(part)) {
        reading = open(part);
      } else {
        run.stats().add(NodeStats.Counter.FILES_SKIPPED, 1);
      }
    }
  }

  @Override
  public void close() {
    Reading last = reading;
    reading = null;
    if (last != null) {
      last.holders.close();
    }
  }

  private boolean mayHoldWanted(PartFile part) {
    if (part.partitions().isEmpty()) {
      return true;
    }
    for (ScanRun.Wanted wanted : run.wanted()) {
      ScanColumn column = run.columns().get(wanted.column());
      Partition partition = partition(part, column);
      Column value = partition == null ? null : value(partition, column, part);
      if (value != null && !wanted.values().mayContain(value.get(0))) {
        return false;
      }
    }
    return true;
  }

  private Reading open(PartFile part) {
    OpenFile file = OpenFile.open(format, part.path());
    try {
      FileIndex index = file.index();
      ScanMemory memory = run.newMemory();
      file.holding(memory);
      memory.add(index.bytes(), file.origin());
      if (places.length == 0 || !index.fields().equals(stored)) {
        stored = index.fields();
        places = DataField.match(planned, stored);
      }
      List<FileIndex.FileColumn> read = new ArrayList<>();
      List<@Nullable OneValue> constants = new ArrayList<>();
      for (ScanColumn column : run.columns()) {
        int place = places[column.index()];
        DataField own = place < 0 ? null : stored.get(place);
        Column constant = own == null ? constant(part, column) : null;
        if (own == null ? constant == null : !column.canShow(own)) {
          throw own == null && !part.partitions().isEmpty()
              ? file.origin()
                  .column(column.field().name())
                  .error(
                      "its folder's name is no %s, as the column was when the query was prepared"
                          .formatted(column.field().type()))
              : Dataset.changed(file.origin(), planned, stored);
        } else if (own != null) {
          read.add(new FileIndex.FileColumn(place, column.from(own.type(), file.origin())));
        }
        constants.add(constant == null ? null : new OneValue(constant));
      }
      Chunk.Cursor chunks = index.open(file, read, run);
      file.holding(chunks);
      return new Reading(file, new SharedResource(file), chunks, constants);
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, file);
      throw e;
    }
  }

  /** The values of a column that the file lacks, or null if the plan has no place for them. */
  private @Nullable Column constant(PartFile part, ScanColumn column) {
    Partition partition = partition(part, column);
    if (partition == null) {
      return column.field().nullable() ? Column.NULL : null;
    }
    Column value = value(partition, column, part);
    return value == null || value == Column.NULL ? value : DictionaryColumn.repeating(value);
  }

  private static @Nullable Partition partition(PartFile part, ScanColumn column) {
    Partition found = null;
    for (Partition partition : part.partitions()) {
      found = partition.key().equalsIgnoreCase(column.field().name()) ? partition : found;
    }
    return found;
  }

  /** A column whose first row is the partition's value, or null if it is of another type. */
  private @Nullable Column value(Partition partition, ScanColumn column, PartFile part) {
    Partition.Value value = partition.valueFor(column.field().type());
    if (value == null) {
      return Column.NULL;
    }
    return Widening.holds(column.field().type(), value.type())
        ? column.from(value.type(), OpenFile.originOf(format, part.path())).apply(value.asColumn())
        : null;
  }

  private static Chunk complete(Chunk chunk, Reading from) {
    Iterator<Chunk.Values> read = chunk.columns().iterator();
    List<Chunk.Values> columns = new ArrayList<>(from.constants.size());
    for (OneValue constant : from.constants) {
      columns.add(constant == null ? read.next() : constant);
    }
    Resources memory = new Resources();
    memory.add(from.holders.retain());
    memory.add(chunk.memory());
    return new Chunk(
        chunk.rows(), chunk.bytes(), chunk.compressed(), columns, chunk.file(), memory);
  }
}
