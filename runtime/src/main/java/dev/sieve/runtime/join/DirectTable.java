package dev.sieve.runtime.join;

import org.jspecify.annotations.Nullable;

/** A table of dense integer keys, addressed by the key itself: one lookup per row. */
final class DirectTable extends LongTable {
  private final KeyBitmap bitmap;
  private final KeyRange range;

  /** One more than each key's id, or zero. Null if the table keeps no ids. */
  private final int @Nullable [] slots;

  DirectTable(KeyRange keys, boolean numbered) {
    this.bitmap = new KeyBitmap(keys);
    this.range = bitmap.range();
    this.slots = numbered ? new int[(int) range.span()] : null;
  }

  static long bytes(KeyRange keys, boolean numbered) {
    return KeyBitmap.bytes(keys) * (numbered ? 1 + Integer.SIZE : 1);
  }

  KeyBitmap bitmap() {
    return bitmap;
  }

  @Override
  public String strategy() {
    return "DIRECT";
  }

  @Override
  boolean holds(int count, @Nullable KeyRange keys) {
    return keys != null && range.covers(keys);
  }

  @Override
  void insert(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    if (slots == null && !batch.hasLiveNulls()) {
      int added = 0;
      for (int j = 0, n = batch.liveCount; j < n; j++) {
        added += bitmap.add(values[live[j]]);
      }
      size += added;
      return;
    }
    byte[] nulls = batch.longs().nulls();
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      int i = live[j];
      ids[i] = nulls[i] != 0 ? addNull() : insert(values[i]);
    }
  }

  @Override
  void findValues(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    int[] numbers = slots;
    if (numbers == null) {
      bitmap.test(values, batch.size, batch.flags);
      for (int j = 0, n = batch.liveCount; j < n; j++) {
        ids[live[j]] = batch.flags[live[j]] - 1;
      }
      return;
    }
    KeyRange keys = range;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      int i = live[j];
      long offset = values[i] - keys.min();
      int inRange = (int) keys.mask(offset);
      ids[i] = (numbers[(int) offset & inRange] & inRange) - 1;
    }
  }

  @Override
  void put(long key, int id) {
    bitmap.add(key);
    if (slots != null) {
      slots[slot(key)] = id + 1;
    }
  }

  @Override
  void forEach(KeyConsumer consumer) {
    bitmap.forEach(key -> consumer.accept(key, slots == null ? 0 : slots[slot(key)] - 1));
  }

  @Override
  void addTo(KeyBitmap other) {
    other.copy(bitmap);
  }

  @Override
  void copyValues(LongTable old) {
    if (!(old instanceof DirectTable direct)) {
      super.copyValues(old);
      return;
    }
    bitmap.copy(direct.bitmap);
    if (slots != null && direct.slots != null) {
      KeyRange both = range.overlap(direct.range);
      System.arraycopy(
          direct.slots, direct.slot(both.min()), slots, slot(both.min()), (int) both.span());
    }
  }

  private int insert(long key) {
    if (slots == null) {
      size += bitmap.add(key);
      return 0;
    }
    int number = slots[slot(key)];
    if (number == 0) {
      number = ++size;
      put(key, number - 1);
    }
    return number - 1;
  }

  private int slot(long key) {
    return (int) (key - range.min());
  }
}
