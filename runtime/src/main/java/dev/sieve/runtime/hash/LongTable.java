package dev.sieve.runtime.hash;

import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import org.jspecify.annotations.Nullable;

/** A table on one 64-bit key. A {@link LongTableBuilder} replaces it when it is outgrown. */
abstract sealed class LongTable implements IdTable permits DirectTable, HashedTable {
  /** The number of keys, which is also the next id. */
  int size;

  /** The id of a null-safe NULL, which has no slot. */
  private int nullId = ABSENT;

  /** Receives a key and its id. */
  @FunctionalInterface
  interface KeyConsumer {
    void accept(long key, int id);
  }

  /** Whether there is room for this many keys in all, in this range if they have one. */
  abstract boolean holds(int keys, @Nullable KeyRange range);

  /**
   * Adds each live key that is new, and writes the ids if it keeps them. There must be room, and
   * the values must be packed.
   */
  abstract void insert(KeyBatch batch, int[] ids);

  /** Like {@link #find}, but what it writes for a NULL does not matter. */
  abstract void findValues(KeyBatch batch, int[] ids);

  /** Stores a key of the table that this one replaces. */
  abstract void put(long key, int id);

  abstract void forEach(KeyConsumer consumer);

  /** Sets the bit of each key in an empty bitmap that covers them. */
  abstract void addTo(KeyBitmap bitmap);

  /** Fills this empty table with the keys and ids of another. */
  final void replace(LongTable old) {
    size = old.size;
    nullId = old.nullId;
    copyValues(old);
  }

  void copyValues(LongTable old) {
    old.forEach(this::put);
  }

  final int addNull() {
    if (nullId == ABSENT) {
      nullId = size++;
    }
    return nullId;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public final void find(KeyBatch batch, int[] ids) {
    findValues(batch, ids);
    if (batch.hasLiveNulls()) {
      byte[] nulls = batch.longs().nulls();
      for (int j = 0; j < batch.liveCount; j++) {
        if (nulls[batch.live[j]] != 0) {
          ids[batch.live[j]] = nullId;
        }
      }
    }
  }
}
