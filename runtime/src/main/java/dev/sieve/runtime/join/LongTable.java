package dev.sieve.runtime.join;

/** A table on one 64-bit key, over the entries that a {@link LongTableBuilder} collects. */
abstract sealed class LongTable implements KeyTable permits DirectTable, ChainedTable {
  private int size;
  private int nullId = ABSENT;

  /** Writes the id of each live key, adding it to the entries if it is new. There must be room. */
  abstract void insert(KeyBatch batch, int[] ids, LongEntries entries);

  /** Like {@link #find}, but what it writes for a NULL does not matter. */
  abstract void findValues(KeyBatch batch, int[] ids);

  /** Ends the filling. */
  void seal(LongEntries entries) {
    size = entries.size();
    nullId = entries.nullId();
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
