package dev.sieve.runtime.hash;

import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import org.jspecify.annotations.Nullable;

/** A table of dense integer keys, addressed by the key itself: one lookup per row. */
final class DirectTable extends LongTable {
  static final String STRATEGY = "DIRECT";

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
    return STRATEGY;
  }

  @Override
  boolean holds(int count, @Nullable KeyRange keys) {
    return keys != null && range.covers(keys);
  }

  @Override
  void insert(KeyBatch batch, int[] ids) {

    int added = bitmap.addAll(batch.values, batch.valueCount);
    if (slots != null) {
      number(batch, slots, ids);
    } else {
      size += added;
      if (batch.valueCount < batch.liveCount) {
        addNull();
      }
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
    if (batch.liveCount == batch.size) {
      for (int i = 0, n = batch.size; i < n; i++) {
        long offset = values[i] - keys.min();
        int inRange = (int) keys.mask(offset);
        ids[i] = (numbers[(int) offset & inRange] & inRange) - 1;
      }
      return;
    }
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

  private void number(KeyBatch batch, int[] numbers, int[] ids) {
    long[] values = batch.longs().values();
    byte[] nulls = batch.longs().nulls();
    int[] live = batch.live;
    long start = range.min();
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      int i = live[j];
      int slot = (int) (values[i] - start);
      if (nulls[i] != 0) {
        ids[i] = addNull();
      } else {
        if (numbers[slot] == 0) {
          numbers[slot] = ++size;
        }
        ids[i] = numbers[slot] - 1;
      }
    }
  }

  private int slot(long key) {
    return (int) (key - range.min());
  }
}
