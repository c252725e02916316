package dev.sieve.runtime.join;

import dev.sieve.runtime.MemoryBudget;
import dev.sieve.runtime.batch.Keys;
import java.util.Arrays;

/**
 * A hash table on any number of keys of any type. It is probed in rounds, like {@link
 * ChainedTable}, first by the stored hashes alone and then by the keys of the candidates that
 * remain.
 */
final class GeneralTable implements KeyTable, KeyTable.Builder {
  /** By chance, a chain this long does not occur. It means that the objects' own hashes collide. */
  private static final int SUSPECT_CHAIN = 24;

  private final KeyHash hash;
  private final KeyColumn[] columns;
  private final MemoryBudget.Reservation memory;
  private int[] heads = new int[2];
  private int[] next = new int[1];
  private int[] hashes = new int[1];
  private int shift = Integer.SIZE - 1;
  private int size;
  private boolean hardened;

  GeneralTable(KeyHash hash, Keys[] keys, MemoryBudget.Reservation memory) {
    this.hash = hash;
    this.columns = Arrays.stream(keys).map(KeyColumn::of).toArray(KeyColumn[]::new);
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
  public void insert(KeyBatch batch, int[] ids) {
    hash(batch);
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      int code = code(batch.hashes[i]);
      int entry = heads[code >>> shift];
      int chain = 0;
      while (entry != 0 && !(hashes[entry] == code && equal(batch, i, entry))) {
        entry = next[entry];
        chain++;
      }
      ids[i] = (entry == 0 ? append(batch, i, code) : entry) - 1;
      if (chain > SUSPECT_CHAIN && !hardened) {
        harden();
        hash(batch);
      }
    }
    account(next.length);
  }

  @Override
  public KeyTable finish() {
    return this;
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    hash(batch);
    int[] positions = batch.live;
    int[] candidates = batch.candidates;
    long[] codes = batch.hashes;
    int count = batch.liveCount;
    for (int j = 0; j < count; j++) {
      int code = code(codes[positions[j]]);
      codes[positions[j]] = code;
      candidates[j] = heads[code >>> shift];
    }
    while (count > 0) {
      compareHashes(codes, positions, candidates, count, ids);
      count = batch.keepCandidates(positions, count);
      positions = batch.pending;
    }
    confirm(batch, ids);
  }

  /** Takes each candidate whose hash is equal, and moves the others on. */
  private void compareHashes(
      long[] codes, int[] positions, int[] candidates, int count, int[] ids) {
    for (int j = 0; j < count; j++) {
      int entry = candidates[j];
      int difference = hashes[entry] ^ (int) codes[positions[j]];
      int differs = (difference | -difference) >> 31;
      ids[positions[j]] = (entry - 1) | differs;
      candidates[j] = entry & differs;
    }
    for (int j = 0; j < count; j++) {
      candidates[j] = next[candidates[j]];
    }
  }

  /** Compares the keys, column by column. The rare row that fails walks the rest of its chain. */
  private void confirm(KeyBatch batch, int[] ids) {
    int[] found = batch.pending;
    int[] entries = batch.candidates;
    for (int j = 0; j < batch.liveCount; j++) {
      entries[j] = ids[batch.live[j]] + 1;
    }
    int count = batch.keepCandidates(batch.live, batch.liveCount);
    for (int k = 0; k < columns.length; k++) {
      columns[k].compare(batch.keys[k], found, entries, count, ids);
    }
    for (int j = 0; j < count; j++) {
      int i = found[j];
      if (ids[i] == ABSENT) {
        int entry = next[entries[j]];
        while (entry != 0 && !(hashes[entry] == batch.hashes[i] && equal(batch, i, entry))) {
          entry = next[entry];
        }
        ids[i] = entry - 1;
      }
    }
  }

  private void hash(KeyBatch batch) {
    Arrays.fill(batch.hashes, 0, batch.size, 0);
    for (int k = 0; k < columns.length; k++) {
      columns[k].hash(hash, batch.keys[k], batch.live, batch.liveCount, batch.hashes);
    }
  }

  private static int code(long combined) {
    return (int) ((combined * 0x9E37_79B9_7F4A_7C15L) >>> 32);
  }

  private boolean equal(KeyBatch batch, int position, int entry) {
    for (int k = 0; k < columns.length; k++) {
      if (!columns[k].equal(batch.keys[k], position, entry)) {
        return false;
      }
    }
    return true;
  }

  private int append(KeyBatch batch, int position, int code) {
    if (size + 1 == next.length) {
      grow();
    }
    int entry = ++size;
    for (int k = 0; k < columns.length; k++) {
      columns[k].set(entry, batch.keys[k], position);
    }
    hashes[entry] = code;
    link(entry);
    return entry;
  }

  private void link(int entry) {
    int slot = hashes[entry] >>> shift;
    next[entry] = heads[slot];
    heads[slot] = entry;
  }

  private void grow() {
    int capacity = TableSize.after(next.length);
    account(capacity);
    for (KeyColumn column : columns) {
      column.resize(capacity);
    }
    hashes = Arrays.copyOf(hashes, capacity);
    next = new int[capacity];
    heads = new int[2 * capacity];
    shift = Integer.numberOfLeadingZeros(heads.length - 1);
    for (int entry = 1; entry <= size; entry++) {
      link(entry);
    }
  }

  /** Stops trusting {@link Object#hashCode}, and hashes every key again. */
  private void harden() {
    hardened = true;
    for (KeyColumn column : columns) {
      column.harden();
    }
    Arrays.fill(heads, 0);
    for (int entry = 1; entry <= size; entry++) {
      long combined = 0;
      for (KeyColumn column : columns) {
        combined = column.hashEntry(hash, combined, entry);
      }
      hashes[entry] = code(combined);
      link(entry);
    }
  }

  private void account(int capacity) {
    long bytes = 4L * Integer.BYTES * capacity;
    for (KeyColumn column : columns) {
      bytes += column.bytes(capacity);
    }
    memory.resize(bytes);
  }
}
