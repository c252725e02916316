package dev.sieve.runtime.join;

/** A table of dense integer keys, addressed by the key itself: one lookup per row. */
final class DirectTable extends LongTable {
  private final KeyRange range;

  /** Each key's entry, or zero. */
  private final int[] slots;

  /** The same keys in a thirty-second of the memory, for those who need no id. Set when sealed. */
  private long[] bitmap = new long[0];

  DirectTable(KeyRange range, LongEntries entries) {
    this.range = range;
    this.slots = new int[(int) range.span()];
    entries.forEach((key, entry) -> slots[(int) (key - range.min())] = entry);
  }

  static long bytes(KeyRange range) {
    return range.span() * Integer.BYTES + (long) range.words() * Long.BYTES;
  }

  @Override
  void seal(LongEntries entries) {
    super.seal(entries);
    bitmap = entries.toBitmap(range);
  }

  long[] bitmap() {
    return bitmap;
  }

  boolean covers(KeyRange keys) {
    long offset = keys.min() - range.min();
    return range.mask(offset) != 0 && keys.span() <= range.span() - offset;
  }

  /** Writes 1 for each value that is a key, and 0 for the rest. */
  void contains(long[] values, int count, byte[] found) {
    range.test(bitmap, values, count, found);
  }

  @Override
  public String strategy() {
    return "DIRECT";
  }

  @Override
  void insert(KeyBatch batch, int[] ids, LongEntries entries) {
    long[] values = batch.longs().values();
    byte[] nulls = batch.longs().nulls();
    for (int j = 0; j < batch.liveCount; j++) {
      int i = batch.live[j];
      int slot = (int) (values[i] - range.min());
      if (nulls[i] != 0) {
        ids[i] = entries.addNull() - 1;
      } else {
        if (slots[slot] == 0) {
          slots[slot] = entries.add(values[i]);
        }
        ids[i] = slots[slot] - 1;
      }
    }
  }

  @Override
  void findValues(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    KeyRange keys = range;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      int i = live[j];
      long offset = values[i] - keys.min();
      int inRange = (int) keys.mask(offset);
      ids[i] = (slots[(int) offset & inRange] & inRange) - 1;
    }
  }
}
