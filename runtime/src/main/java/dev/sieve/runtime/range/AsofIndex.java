package dev.sieve.runtime.range;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.IndexedRows;
import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import org.jspecify.annotations.Nullable;

/** The right rows of an ASOF join, hashed by their keys, and sorted within each for a search. */
final class AsofIndex implements Resource {
  /** A row's id, and its word and its number before and after the sort. */
  static final int BYTES_PER_ROW = 28;

  private final AsofJoinOperator join;
  private final Context context;
  private final BoundWords words;
  private final MemoryBudget.Reservation memory;
  private Column[] columns = new Column[0];
  private @Nullable IndexedRows table;
  private @Nullable SortedKeys sorted;

  AsofIndex(AsofJoinOperator join, Context context) {
    this.join = join;
    this.context = context;
    this.words = new BoundWords(join.match(), false);
    this.memory = context.execution().memory().reserve();
  }

  /** Returns false if the memory is refused. The caller has the room for a sort of the rows. */
  boolean fill(RowStore rows, Claim claim) {
    int size = rows.size();
    if (size == 0) {
      return true;
    }
    columns = rows.columns();
    long bytes = (long) BYTES_PER_ROW * size + words.bytes(columns, size, context.execution());
    IndexedRows keys =
        !claim.resize(memory, bytes)
            ? null
            : IndexedRows.of(
                join.keys().stream().map(Search.Equality::key).toList(),
                new KeyRows(keyColumns(columns, false), null, size),
                claim,
                context,
                memory);
    if (keys == null) {
      return false;
    }
    table = keys;
    int[] ids = BranchIndex.ids(keys, size);
    long[] byRow = words.ofBuild(columns, ids, context.execution());
    sorted = new SortedKeys(ids, keys.idLimit(), byRow, context.execution());
    return true;
  }

  long bytes() {
    return memory.bytes() + (table == null ? 0 : table.bytes());
  }

  /** Turns one stream's left rows into the join's. */
  Stage.Step newProbe() {
    return new Probe();
  }

  @Override
  public void close() {
    if (table != null) {
      table.close();
    }
    table = null;
    sorted = null;
    memory.close();
  }

  private Column[] keyColumns(Column[] row, boolean left) {
    return join.keys().stream().map(key -> row[key.column(left)]).toArray(Column[]::new);
  }

  private final class Probe implements Stage.Step {
    private final @Nullable KeyLookup lookup = table == null ? null : table.index().newLookup();
    private final BoundWords.Reader reader = words.new Reader();
    private int[] ids = new int[0];
    private int[] starts = ids;
    private int[] ends = ids;

    @Override
    public @Nullable Batch apply(Batch batch) {
      int size = batch.size();
      if (ids.length < size) {
        ids = new int[size];
        starts = new int[size];
        ends = new int[size];
      }
      int leftWidth = join.left().width();
      Column[] output = Column.nulls(leftWidth + join.right().width());
      System.arraycopy(batch.columns(), 0, output, 0, Math.min(leftWidth, batch.columns().length));
      if (lookup == null) {
        return join.outer() ? batch.withColumns(output) : null;
      }
      SortedKeys rows = requireNonNull(sorted);
      lookup.find(keyColumns(batch.columns(), true), batch.rows(), size, ids);
      long[] limits = reader.read(batch.columns(), batch.rows(), size, ids);
      rows.findKeys(ids, size, starts, ends);
      rows.cutAt(limits, size, starts, ends, ids);
      int[] partners = new int[batch.extent()];
      int[] matched = ids;
      int count = 0;
      for (int i = 0; i < size; i++) {
        boolean found = ends[i] > starts[i];
        partners[batch.rows()[i]] = found ? rows.rows[ends[i] - 1] : -1;
        matched[count] = i;
        count += found ? 1 : 0;
      }
      new Gather(partners, partners.length, count < size)
          .apply(columns, Math.min(columns.length, join.right().width()), output, leftWidth);
      Batch joined = batch.withColumns(output);
      return join.outer() ? joined : joined.keep(matched, count);
    }
  }
}
