package dev.sieve.runtime.hash;

import dev.sieve.runtime.hash.key.KeyColumn;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;

/**
 * A hash table on any number of keys of any type. The word of a slot is 32 bits of the hash, and
 * then the entry, counted from 1. A probe goes by those bits first, and then compares the keys of
 * the candidates that remain.
 */
final class GeneralTable implements IdTable.Builder {
  private static final long CODE = 0xFFFF_FFFF_0000_0000L;

  /**
   * By chance, this many keys do not share a code. It means that the objects' own hashes collide.
   */
  private static final int SUSPECT_COLLISIONS = 8;

  private final KeyHash hash;
  private final TableDemand demand;
  private final KeyColumn[] columns;
  private final MemoryBudget budget;
  private final MemoryBudget.Reservation memory;
  private Slots slots = new Slots(1);
  private int capacity;
  private int size;
  private long rows;
  private boolean hardened;

  /** Whether over a quarter of the last batch's keys were known. */
  private boolean keysRepeat;

  GeneralTable(
      KeyHash hash,
      TableDemand demand,
      Vector[] keys,
      MemoryBudget budget,
      MemoryBudget.Reservation memory) {
    this.budget = budget;
    this.hash = hash;
    this.demand = demand;
    this.columns = new KeyColumn[keys.length];
    Arrays.setAll(columns, k -> KeyColumn.of(keys[k]));
    this.memory = memory;
  }

  @Override
  public String strategy() {
    return columns.length == 0 ? "NESTED_LOOP" : "GENERAL";
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean insert(KeyBatch batch, int[] ids, Claim claim) {
    if (!makeRoom(batch, claim)) {
      return false;
    }
    // Comparing a known key takes cache misses, which overlap only in a lookup of the whole batch.
    if (keysRepeat) {
      find(batch, ids);
    } else {
      hash(batch);
      slots.prefetch(batch);
    }
    int before = size;
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      if (keysRepeat && ids[i] != ABSENT) {
        continue;
      }
      long code = batch.hashes[i];
      int slot = Slots.home(slots.place(code));
      int collisions = 0;
      for (;
          slots.get(slot) != 0 && !matches(batch, i, slots.get(slot));
          slot = slots.after(slot)) {
        collisions += (slots.get(slot) & CODE) == code ? 1 : 0;
      }
      ids[i] = (slots.get(slot) == 0 ? append(batch, i, slot) : (int) slots.get(slot)) - 1;
      if (collisions > SUSPECT_COLLISIONS && !hardened) {
        harden();
        hash(batch);
      }
    }
    keysRepeat = size - before < batch.liveCount - batch.liveCount / 4;
    memory.overdraw(bytes(capacity));
    return true;
  }

  private boolean makeRoom(KeyBatch batch, Claim claim) {
    int needed = columns.length == 0 ? 1 : size + batch.liveCount;
    int wanted = needed > capacity ? demand.capacity(needed, rows + batch.liveCount) : capacity;
    long bytes = bytes(capacity) + (wanted == capacity ? 0 : bytes(wanted) - bytes(0));
    for (int k = 0; k < columns.length; k++) {
      bytes += columns[k].growth(batch.keys[k]);
    }
    if (!claim.resize(memory, bytes)) {
      return false;
    }
    rows += batch.liveCount;
    if (wanted > capacity) {
      resize(wanted);
    }
    return true;
  }

  @Override
  public IdTable finish() {
    if (TableDemand.isWasteful(capacity, size) && budget.fits(bytes(size) - bytes(0))) {
      resize(size);
      memory.overdraw(bytes(size));
    }
    slots.makeScreen(word -> word);
    return this;
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    if (columns.length == 0) {
      Arrays.fill(ids, 0, batch.size, size - 1);
      return;
    }
    hash(batch);
    slots.find(batch, batch.hashes, CODE, ids);
    confirm(batch, ids);
  }

  /**
   * Like {@link #find}, for keys whose hashes have been {@link #combine combined} with this table's
   * function.
   */
  void findCombined(KeyBatch batch, int[] ids) {
    if (hardened) {
      hash(batch);
    } else {
      place(batch);
    }
    slots.find(batch, batch.hashes, CODE, ids);
    confirm(batch, ids);
  }

  /**
   * Turns slots into ids, and compares the keys, column by column. The rare row that fails goes
   * through its slots again.
   */
  private void confirm(KeyBatch batch, int[] ids) {
    int[] found = batch.pending;
    int[] entries = batch.candidates;
    for (int j = 0; j < batch.liveCount; j++) {
      entries[j] = ids[batch.live[j]];
      batch.flags[j] = (byte) (~entries[j] >>> 31);
    }
    int count = batch.keepFlagged(batch.live, batch.liveCount);
    for (int j = 0; j < count; j++) {
      entries[j] = (int) slots.get(entries[j]);
      ids[found[j]] = entries[j] - 1;
    }
    for (int k = 0; k < columns.length; k++) {
      columns[k].compare(batch.keys[k], found, entries, count, batch.fetched, ids);
    }
    for (int j = 0; j < count; j++) {
      int i = found[j];
      if (ids[i] == ABSENT) {
        int slot = Slots.home(slots.place(batch.hashes[i]));
        while (slots.get(slot) != 0 && !matches(batch, i, slots.get(slot))) {
          slot = slots.after(slot);
        }
        ids[i] = (int) slots.get(slot) - 1;
      }
    }
  }

  /** Writes the code and the place of each live key. */
  private void hash(KeyBatch batch) {
    combine(hash, columns, batch);
    place(batch);
  }

  /** Writes the running hash of each live key. */
  static void combine(KeyHash hash, KeyColumn[] columns, KeyBatch batch) {
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      batch.hashes[batch.live[j]] = 0;
    }
    for (int k = 0; k < columns.length; k++) {
      columns[k].hash(hash, batch.keys[k], batch.live, batch.liveCount, batch.hashes);
    }
  }

  private void place(KeyBatch batch) {
    long[] hashes = batch.hashes;
    int[] live = batch.live;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      long code = code(hashes[live[j]]);
      hashes[live[j]] = code;
      batch.candidates[j] = slots.place(code);
    }
  }

  private static long code(long combined) {
    return KeyHash.finish(combined) & CODE;
  }

  private boolean matches(KeyBatch batch, int position, long word) {
    if ((word & CODE) != batch.hashes[position]) {
      return false;
    }
    for (int k = 0; k < columns.length; k++) {
      if (!columns[k].equal(batch.keys[k], position, (int) word)) {
        return false;
      }
    }
    return true;
  }

  private int append(KeyBatch batch, int position, int freeSlot) {
    int entry = ++size;
    long word = batch.hashes[position] | entry;
    slots.set(freeSlot, word);
    for (int k = 0; k < columns.length; k++) {
      columns[k].set(entry, batch.keys[k], position);
    }
    return entry;
  }

  private void resize(int newCapacity) {
    Slots old = slots;

    capacity = newCapacity;
    for (KeyColumn column : columns) {
      column.resize(capacity + 1);
    }
    slots = new Slots(capacity);
    old.forEach(slot -> put(old.get(slot)));
  }

  private void put(long word) {
    slots.put(slots.place(word), word);
  }

  /** Stops trusting {@link Object#hashCode}, and hashes every key again. */
  private void harden() {
    hardened = true;
    for (KeyColumn column : columns) {
      column.harden();
    }
    slots = new Slots(capacity);
    for (int entry = 1; entry <= size; entry++) {
      long combined = 0;
      for (KeyColumn column : columns) {
        combined = column.hashEntry(hash, combined, entry);
      }
      put(code(combined) | entry);
    }
  }

  private long bytes(int room) {
    long bytes = Slots.bytes(room);
    for (KeyColumn column : columns) {
      bytes += column.bytes(room);
    }
    return bytes;
  }
}
