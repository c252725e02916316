package dev.sieve.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values of some key columns that a join gathers from the same rows of its build. It
 * remembers the number of each build row, so that row's strings are read and hashed once, however
 * many rows it joins.
 */
final class BuildRowIds implements Resource {
  /** The keys, by their places among all. */
  final int[] keys;

  private final KeyTable values;
  private final MemoryBudget budget;

  /**
   * The stores for which {@link #known} holds. A join that has spilled must be able to free them.
   */
  private List<WeakReference<Column>> stores = List.of();

  /**
   * One more than each build row's id, or zero, after a first place for the NULLs of an outer join.
   * The budget may drop it from another thread.
   */
  private volatile int @Nullable [] known;

  private @Nullable Resource memory;

  /** The rows that must pass before other stores get an array, which has then paid for itself. */
  private long debt;

  private int[] ids = new int[0];
  private int[] positions = new int[0];

  BuildRowIds(int[] keys, KeyTable values, MemoryBudget budget) {
    this.keys = keys;
    this.values = values;
    this.budget = budget;
  }

  /** The stored column and the gather behind a column, or null if it is not made of those. */
  static Gather.@Nullable View viewOf(Column column) {
    Gather.View view = Gather.viewOf(column);
    return view != null && view.base() instanceof ColumnStore ? view : null;
  }

  /**
   * The ids of the selected rows, as a column of the batch. Returns null if a new one is refused.
   */
  @Nullable Column read(Column[] allKeys, int[] rows, int count, GroupIds.Access access) {
    Column[] columns = pick(allKeys);
    if (ids.length < count) {
      ids = new int[count];
      positions = new int[count];
    }
    debt -= count;
    int[] cache = cacheFor(columns);
    boolean granted =
        cache == null
            ? access.apply(values, columns, rows, count, ids)
            : readCached(cache, columns, rows, count, access);
    return granted ? asColumn(ids, rows, count) : null;
  }

  /** Its own keys among all. */
  Column[] pick(Column[] allKeys) {
    Column[] columns = new Column[keys.length];
    Arrays.setAll(columns, k -> allKeys[keys[k]]);
    return columns;
  }

  KeyLookup newLookup() {
    return values.newLookup();
  }

  /** Some ids, which are by position, as a column of the batch. */
  static Column asColumn(int[] ids, int[] rows, int count) {
    long[] byRow = new long[rows[count - 1] + 1];
    for (int i = 0; i < count; i++) {
      byRow[rows[i]] = ids[i];
    }
    return new LongColumn(ValueType.INT, byRow, null);
  }

  /** Writes the values that some ids stand for, in their places among all keys. */
  void expand(Column idColumn, int count, Column[] into, int offset) {
    LongVector vector = new LongVector();
    vector.read(idColumn, Batch.ALL, count);
    int[] index = new int[count];
    Arrays.setAll(index, i -> (int) vector.values()[i]);
    Gather gather = new Gather(index, count, false);
    Column[] stored = values.keys();
    for (int k = 0; k < keys.length; k++) {
      into[offset + keys[k]] = gather.apply(stored[k]);
    }
  }

  long bytes() {
    return values.bytes();
  }

  /** Frees the ids by build row. */
  void forgetRows() {
    stores = List.of();
    known = null;
    if (memory != null) {
      memory.close();
    }
  }

  @Override
  public void close() {
    forgetRows();
    values.close();
  }

  private boolean readCached(
      int[] cache, Column[] columns, int[] rows, int count, GroupIds.Access access) {
    Gather gather = requireNonNull(viewOf(columns[0])).gather();
    int signs = 0;
    for (int i = 0; i < count; i++) {
      ids[i] = cache[Math.max(gather.source(rows[i]), -1) + 1] - 1;
      signs |= ids[i];
    }
    if (signs >= 0) {
      return true;
    }
    // Only the first of a build row's rows is resolved. A negative mark tells the others.
    int misses = 0;
    for (int i = 0; i < count; i++) {
      int place = Math.max(gather.source(rows[i]), -1) + 1;
      if (ids[i] < 0 && cache[place] == 0) {
        cache[place] = -1;
        positions[misses++] = rows[i];
      }
    }
    int[] missed = Arrays.copyOf(positions, misses);
    boolean granted = access.apply(values, columns, missed, misses, positions);
    for (int j = 0; j < misses; j++) {
      cache[Math.max(gather.source(missed[j]), -1) + 1] = positions[j] + 1;
    }
    for (int i = 0; i < count; i++) {
      ids[i] = cache[Math.max(gather.source(rows[i]), -1) + 1] - 1;
    }
    return granted;
  }

  /** The ids by build row, if all the columns are gathered alike from stores. */
  private int @Nullable [] cacheFor(Column[] columns) {
    Gather.View first = viewOf(columns[0]);
    List<Column> bases = new ArrayList<>(columns.length);
    for (Column column : columns) {
      Gather.View view = viewOf(column);
      if (first == null || view == null || view.gather() != first.gather()) {
        return null;
      }
      bases.add(view.base());
    }
    int places = ((ColumnStore) bases.get(0)).size() + 1;
    int[] cache = known;
    if (cache != null
        && cache.length >= places
        && bases.equals(stores.stream().map(WeakReference::get).toList())) {
      return cache;
    } else if (debt > 0) {
      return null;
    }
    forgetRows();
    // Clearing a place costs about a sixteenth of what a row does.
    debt = places / 16;
    memory = budget.reserveOptional((long) Integer.BYTES * places, () -> known = null);
    cache = memory == null ? null : new int[places];
    stores = bases.stream().map(WeakReference::new).toList();
    known = cache;
    return cache;
  }
}
