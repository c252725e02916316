package dev.sieve.runtime.join;

import org.jspecify.annotations.Nullable;

/** A hash table on one 64-bit key, which is itself the word of its slot. */
final class HashedTable extends LongTable {
  private static final int SCAN = 256;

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
    return (long) Slots.count(capacity) * (numbered ? Long.BYTES + Integer.BYTES : Long.BYTES);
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
    findHomes(batch);
    slots.fetch(batch, batch.liveCount);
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
    findHomes(batch);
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
    int slot = slots.put(hash.of(key), key);
    if (slotIds != null) {
      slotIds[slot] = id;
    }
  }

  @Override
  void forEach(KeyConsumer consumer) {
    if (zeroId != ABSENT) {
      consumer.accept(0, zeroId);
    }
    long[] keys = slots.words();
    int[] taken = new int[Math.min(SCAN, keys.length)];
    for (int from = 0; from < keys.length; from += taken.length) {
      for (int j = 0, count = slots.taken(from, taken); j < count; j++) {
        consumer.accept(keys[taken[j]], id(taken[j]));
      }
    }
  }

  @Override
  void addTo(KeyBitmap bitmap) {
    forEach((key, id) -> bitmap.add(key));
  }

  private void findHomes(KeyBatch batch) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    int[] candidates = batch.candidates;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      candidates[j] = slots.home(hash.of(values[live[j]]));
    }
  }

  private int insert(long key, int home) {
    if (key == 0) {
      zeroId = zeroId == ABSENT ? size++ : zeroId;
      return zeroId;
    }
    long[] keys = slots.words();
    int slot = home;
    for (; keys[slot] != 0; slot = slots.after(slot)) {
      if (keys[slot] == key) {
        return id(slot);
      }
    }
    keys[slot] = key;
    if (slotIds != null) {
      slotIds[slot] = size;
    }
    return size++;
  }

  private int id(int slot) {
    return slotIds == null ? 0 : slotIds[slot];
  }
}
