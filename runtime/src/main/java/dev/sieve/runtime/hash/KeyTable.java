package dev.sieve.runtime.hash;

import static com.google.common.base.Verify.verify;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.hash.key.KeyWords;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from 0, in the order in which they first come. One thread fills it.
 *
 * <p>It keeps the first value that it saw of each key. That lets it give its keys back, and change
 * its {@link KeyLayout} when a key comes that the present one cannot hold.
 */
public final class KeyTable implements Resource {
  /** The id of a key that a table lacks. */
  public static final int ABSENT = -1;

  private final List<Key> keys;
  private final Context context;
  private final TableDemand demand;
  private final MemoryBudget.Reservation holder;

  /** Null if no one needs the keys back, or the table's words are the keys. */
  private final @Nullable RowStore values;

  private final EntryIds entryIds = new EntryIds(false);
  private final @Nullable ShortTextIds textIds;
  private @Nullable Contents contents;
  private @Nullable KeyIndex index;
  private boolean full;
  private boolean manyNew;
  private boolean refused;

  /**
   * Whether the last batch had more new keys than known ones, so that looking the next up first is
   * a waste.
   */
  private boolean mostlyNew = true;

  /**
   * One column of a key.
   *
   * @param nullSafe whether NULL is a value like any other. If not, a row with a NULL has no key
   */
  public record Key(KeyType type, boolean nullSafe) {}

  /** The keys so far, in one layout. */
  private record Contents(
      KeyLayout layout,
      KeyLayout.Reader reader,
      IdTable.Builder table,
      MemoryBudget.Reservation memory)
      implements Resource {
    @Override
    public void close() {
      layout.close();
      memory.close();
    }
  }

  KeyTable(
      List<Key> keys,
      boolean numbered,
      int expectedRows,
      Context context,
      MemoryBudget.Reservation holder) {
    boolean wordsAreKeys = !numbered && keys.size() == 1 && KeyWords.isTotal(keys.get(0).type());
    this.keys = keys;
    this.context = context;
    this.holder = holder.part();
    this.textIds =
        numbered && keys.equals(List.of(new Key(KeyType.Basic.BYTES, true)))
            ? new ShortTextIds(context.execution().memory())
            : null;
    this.demand = new TableDemand(!wordsAreKeys, expectedRows, context.execution().memory());
    this.values =
        wordsAreKeys
            ? null
            : new RowStore(
                IntStream.range(0, keys.size()).boxed().toList(),
                holder.part(),
                context.settings().batchSize());
  }

  /**
   * A table in which NULLs are together, and so are NaNs. With no types, every row is in one group.
   */
  public static KeyTable forGroups(List<KeyType> types, Context context) {
    return forGroups(types, context, context.execution().memory().reserve());
  }

  /** The same, with memory that counts as a part of a holder's. */
  public static KeyTable forGroups(
      List<KeyType> types, Context context, MemoryBudget.Reservation holder) {
    return new KeyTable(
        types.stream().map(type -> new Key(type, true)).toList(), true, 0, context, holder);
  }

  /**
   * A table that only tells whether it has a key: any id of zero or more stands for one that it
   * has.
   *
   * @param expectedRows how many rows may come, or zero if that is not known
   */
  public static KeyTable forMembers(List<Key> keys, int expectedRows, Context context) {
    return new KeyTable(keys, false, expectedRows, context, context.execution().memory().reserve());
  }

  /**
   * Writes the id of each selected row's key, by position, and gives the next ids to new keys.
   *
   * @param columns the key columns
   * @return false if the table cannot grow. It has then added no key, and written {@link #ABSENT}
   *     for those that it lacks. It refuses all new keys from then on
   */
  public boolean tryAdd(Column[] columns, int[] rows, int count, int[] ids) {
    return add(columns, rows, count, ids, Claim.TRY);
  }

  /**
   * Like {@link #tryAdd}, for the one batch without which a spilling operator cannot go on. It is
   * refused, with an error, only if the query may not spill.
   */
  public void add(Column[] columns, int[] rows, int count, int[] ids) {
    add(columns, rows, count, ids, Claim.OVERDRAW);
  }

  /** Writes the id of each selected row's key, by position, or {@link #ABSENT}. */
  public void find(Column[] columns, int[] rows, int count, int[] ids) {
    Column.Encoding encoding = columns.length == 1 ? columns[0].encoding() : null;
    if (encoding == null && textIds != null && hasLongText()) {
      textIds.find(
          columns[0], rows, count, ids, (some, n, out) -> findPlain(columns, some, n, out));
    } else if (encoding == null) {
      findPlain(columns, rows, count, ids);
    } else {
      entryIds.find(encoding, rows, count, ids, (some, n, out) -> findPlain(columns, some, n, out));
    }
  }

  public int size() {
    return contents == null ? 0 : contents.table.size();
  }

  public long bytes() {
    return (contents == null ? 0 : contents.memory.bytes()) + (values == null ? 0 : values.bytes());
  }

  /**
   * The first value seen of each key, in the row that is its id. Ask again after keys are added.
   */
  public Column[] keys() {
    if (values != null) {
      return values.columns();
    }
    if (contents == null) {
      return Column.nulls(1);
    }
    return new Column[] {
      ((LongTableBuilder) contents.table).words(keys.get(0).type() == KeyType.Basic.FLOAT)
    };
  }

  /** Whether the keys are in a hash table, and not one that they address directly. */
  public boolean isHashed() {
    return contents != null && !contents.table.strategy().equals(DirectTable.STRATEGY);
  }

  /** Ends the filling. The result lasts until this table is closed. */
  public synchronized KeyIndex finish() {
    if (index == null) {
      Contents all = contents();
      index = new KeyIndex(all.layout, all.table.finish(), all.table.range(), context);
    }
    return index;
  }

  /**
   * Starts one of the streams that may do what {@link #find} does, at the same time. No key may be
   * added afterwards.
   */
  public synchronized KeyLookup newLookup() {
    Contents all = contents();
    return new KeyLookup(all.table, all.layout.newReader(true, true));
  }

  @Override
  public void close() {
    if (contents != null) {
      contents.close();
    }
    if (values != null) {
      values.close();
    }
    if (textIds != null) {
      textIds.close();
    }
    contents = null;
    index = null;
  }

  /** Whether this table, which is only a short cut, is still small enough to take more keys. */
  boolean hasRoomForGuess(int maxKeys) {
    return size() < maxKeys && bytes() < demand.gambleBytes();
  }

  /** Like {@link #tryAdd}, with any claim on the memory. */
  public boolean add(Column[] columns, int[] rows, int count, int[] ids, Claim claim) {
    Column.Encoding encoding = columns.length == 1 ? columns[0].encoding() : null;
    refused = false;
    if (encoding == null && textIds != null && !mostlyNew && hasLongText()) {
      int before = size();
      textIds.find(
          columns[0], rows, count, ids, (some, n, out) -> addPlain(columns, some, n, out, claim));
      mostlyNew = 2 * (size() - before) > count;
    } else if (encoding == null) {
      addPlain(columns, rows, count, ids, claim);
    } else {
      entryIds.find(
          encoding, rows, count, ids, (some, n, out) -> addPlain(columns, some, n, out, claim));
    }
    return !refused;
  }

  private void addPlain(Column[] columns, int[] rows, int count, int[] ids, Claim claim) {
    int before = size();
    if ((mostlyNew || values == null || (manyNew && hasLongText()))
        && insert(columns, rows, count, ids, claim)) {
      mostlyNew = 2 * (size() - before) > count;
      manyNew = 8 * (size() - before) > count;
      return;
    }
    findPlain(columns, rows, count, ids);
    int misses = 0;
    for (int i = 0; i < count; i++) {
      misses += ids[i] >>> 31;
    }
    if (misses > 0) {
      addMisses(columns, rows, misses, ids, claim);
    }
    mostlyNew = 2 * (size() - before) > count;
    manyNew = 8 * (size() - before) > count;
  }

  private void addMisses(Column[] columns, int[] rows, int misses, int[] ids, Claim claim) {
    int[] positions = new int[misses];
    int[] missed = new int[misses];
    for (int i = 0, j = 0; j < misses; i++) {
      positions[j] = i;
      missed[j] = rows[i];
      j += ids[i] >>> 31;
    }
    int[] fresh = new int[misses];
    refused = !insert(columns, missed, misses, fresh, claim);
    for (int j = 0; !refused && j < misses; j++) {
      ids[positions[j]] = fresh[j];
    }
  }

  private void findPlain(Column[] columns, int[] rows, int count, int[] ids) {
    if (contents == null) {
      Arrays.fill(ids, 0, count, ABSENT);
    } else {
      KeyBatch batch = contents.reader.read(columns, rows, count);
      batch.markDead(ids);
      contents.table.find(batch, ids);
    }
  }

  private boolean insert(Column[] columns, int[] rows, int count, int[] ids, Claim claim) {
    // The values of the last batch may have overdrawn the budget, which asking for a byte more
    // finds out.
    if ((full && claim == Claim.TRY) || !claim.resize(holder, 1)) {
      full = true;
      return false;
    }
    holder.close();
    Contents current = contents;
    if (current == null || !current.reader.readNew(columns, rows, count)) {
      current = changeLayout(new KeyRows(columns, rows, count), claim);
      if (current != null) {
        verify(current.reader.readNew(columns, rows, count));
      }
    }
    int before = size();
    if (current == null || !current.table.insert(current.reader.batch, ids, claim)) {
      full = true;
      return false;
    }
    current.reader.batch.markDead(ids);
    if (values != null && size() > before) {
      values.overdraw(new Batch(columns, firstRows(rows, ids, before), size() - before));
    }
    return true;
  }

  /** The rows that brought the ids from {@code firstId} on. */
  private int[] firstRows(int[] rows, int[] ids, int firstId) {
    int[] first = new int[size() - firstId];
    for (int i = 0, j = 0; j < first.length; i++) {
      first[j] = rows[i];
      j += ids[i] == firstId + j ? 1 : 0;
    }
    return first;
  }

  /**
   * Moves the keys to a layout that also holds some more. Returns null if the memory is refused.
   */
  private @Nullable Contents changeLayout(KeyRows more, Claim claim) {
    KeyRows known = new KeyRows(values == null ? Column.nulls(1) : values.columns(), null, size());
    Contents next = newContents(List.of(known, more));
    Contents unwanted = next;
    try {
      int[] ids = new int[known.longestRun()];
      if (!known.forEach(
          context.execution(),
          (from, rows, count) ->
              next.table.insert(next.reader.read(known.columns(), rows, count), ids, claim))) {
        return null;
      }
      unwanted = contents;
      contents = next;
      return next;
    } finally {
      if (unwanted != null) {
        unwanted.close();
      }
    }
  }

  private Contents contents() {
    if (contents == null) {
      contents = newContents(List.of(new KeyRows(Column.nulls(keys.size()), null, 0)));
    }
    return contents;
  }

  private Contents newContents(List<KeyRows> sources) {
    KeyLayout layout = KeyLayout.choose(keys, sources, false, context, holder);
    MemoryBudget.Reservation memory = holder.part();
    return new Contents(
        layout,
        layout.newReader(true, false),
        layout.newBuilder(KeyHash.random(), demand, context.execution().memory(), memory),
        memory);
  }

  /** Whether some of the strings are too long to be words. */
  private boolean hasLongText() {
    return contents != null && !contents.layout.isWord();
  }
}
