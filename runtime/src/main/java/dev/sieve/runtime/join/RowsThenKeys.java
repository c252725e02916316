package dev.sieve.runtime.join;

import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;

/**
 * Takes the right input of a join that needs only its keys. The first rows are kept as they are, so
 * that a race with a small left input builds no table in vain. Of the rest, only distinct keys
 * stay.
 */
record RowsThenKeys(RowStore rows, KeyBuild keys, long maxRowBytes) implements Intake {
  private static final int MAX_ROWS = 1 << 14;

  @Override
  public void add(Batch batch) {
    (rows.size() < MAX_ROWS && rows.bytes() < maxRowBytes ? Intake.of(rows) : keys).add(batch);
  }

  @Override
  public long bytes() {
    return rows.bytes() + keys.bytes();
  }

  @Override
  public boolean isComplete() {
    return keys.isComplete();
  }
}
