package dev.sieve.runtime.hash;

import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import org.jspecify.annotations.Nullable;

/** A hash table on one 64-bit key, which is itself the word of its slot. */
final class HashedTable extends LongTable {

  private final KeyHash hash;
  private final int capacity;
  private final Slots slots;

  /** The id of the key in each slot. Null if the table keeps no ids. */
  private final int @Nullable [] slotIds;

  /** The id of the key zero, which a slot cannot hold. */
  private int zeroId = ABSENT;

  HashedTable(KeyHash hash, int capacity, boolean numbered) {
    this.hash = hash;
    this.capacity = capacity;
    this.slots = new Slots(capacity);
    this.slotIds = numbered ? new int[Slots.count(capacity)] : null;
  }

  static long bytes(int capacity, boolean numbered) {
    return Slots.bytes(capacity) + (numbered ? (long) Slots.count(capacity) * Integer.BYTES : 0);
  }

  void makeScreen() {
    slots.makeScreen(hash::of);
  }

  int capacity() {
    return capacity;
  }

  @Override
  public String strategy() {
    return "PRIMITIVE";
  }

  @Override
  boolean holds(int keys, @Nullable KeyRange range) {
    return keys <= capacity;
  }

  @Override
  void insert(KeyBatch batch, int[] ids) {
    findPlaces(batch);
    slots.prefetch(batch);
    long[] values = batch.longs().values();
    byte[] nulls = batch.longs().nulls();
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      ids[i] = nulls[i] != 0 ? addNull() : insert(values[i], batch.candidates[j]);
    }
  }

  @Override
  void findValues(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    int count = batch.liveCount;
    findPlaces(batch);
    slots.find(batch, values, -1, ids);
    int[] numbers = slotIds;
    if (numbers != null) {
      for (int j = 0; j < count; j++) {
        int slot = ids[live[j]];
        int absent = slot >> 31;
        ids[live[j]] = numbers[slot & ~absent] | absent;
      }
    }
    for (int j = 0; zeroId != ABSENT && j < count; j++) {
      if (values[live[j]] == 0) {
        ids[live[j]] = zeroId;
      }
    }
  }

  @Override
  void put(long key, int id) {
    if (key == 0) {
      zeroId = id;
      return;
    }
    int slot = slots.put(slots.place(hash.of(key)), key);
    if (slotIds != null) {
      slotIds[slot] = id;
    }
  }

  @Override
  void forEach(KeyConsumer consumer) {
    if (zeroId != ABSENT) {
      consumer.accept(0, zeroId);
    }
    slots.forEach(slot -> consumer.accept(slots.get(slot), id(slot)));
  }

  @Override
  void addTo(KeyBitmap bitmap) {
    slots.addTo(bitmap);
    if (zeroId != ABSENT) {
      bitmap.add(0);
    }
  }

  private void findPlaces(KeyBatch batch) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    int[] candidates = batch.candidates;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      candidates[j] = slots.place(hash.of(values[live[j]]));
    }
  }

  private int insert(long key, int place) {
    if (key == 0) {
      zeroId = zeroId == ABSENT ? size++ : zeroId;
      return zeroId;
    }
    int slot = Slots.home(place);
    for (; slots.get(slot) != 0; slot = slots.after(slot)) {
      if (slots.get(slot) == key) {
        return id(slot);
      }
    }
    slots.set(slot, key);
    if (slotIds != null) {
      slotIds[slot] = size;
    }
    return size++;
  }

  private int id(int slot) {
    return slotIds == null ? 0 : slotIds[slot];
  }
}
