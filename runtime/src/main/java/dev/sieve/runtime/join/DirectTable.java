package dev.sieve.runtime.join;

/** A table of dense integer keys, addressed by the key itself: one lookup per row. */
final class DirectTable implements KeyTable {
  /**
   * At one key in four values, the table takes less memory than the hash table that it replaces.
   */
  private static final int MAX_SPAN_PER_KEY = 4;

  /** A table this short fits the first-level cache, however few its keys. */
  private static final int SHORT_SPAN = 1024;

  private final KeyRange range;
  private final int size;
  private final int nullId;

  /** Each key's id plus one, so that zero means absent. */
  private final int[] entries;

  DirectTable(KeyRange range, int size, int nullId) {
    this.range = range;
    this.size = size;
    this.nullId = nullId;
    this.entries = new int[(int) range.span()];
  }

  static boolean suits(KeyRange range, int keys) {
    return range.span() <= Math.min(1 << 30, Math.max(SHORT_SPAN, (long) MAX_SPAN_PER_KEY * keys));
  }

  static long bytes(KeyRange range) {
    return range.span() * Integer.BYTES;
  }

  void put(long key, int id) {
    entries[(int) (key - range.min())] = id + 1;
  }

  @Override
  public String strategy() {
    return "DIRECT";
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    long[] values = batch.longs().values();
    int[] live = batch.live;
    KeyRange keys = range;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      int i = live[j];
      long offset = values[i] - keys.min();
      int inRange = (int) keys.mask(offset);
      ids[i] = (entries[(int) offset & inRange] & inRange) - 1;
    }
    LongTable.findNulls(batch, nullId, ids);
  }
}
