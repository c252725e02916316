package dev.sieve.runtime.join;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the id of each probe row's key, for one stream. */
final class KeyLookup {
  static final int NO_COLUMN = -1;

  private final KeyTable table;
  private final KeyBatch keys;
  private final int dictionaryColumn;
  private final @Nullable Prefilter prefilter;
  private final PrefilterGate gate;
  private final NodeStats stats;
  private final LongVector indices = new LongVector();
  private @Nullable Column dictionary;
  private int[] idOfEntry = new int[0];
  private int[] ownIds = new int[0];

  /** If {@code dictionaryColumn} is dictionary-encoded, each entry is looked up only once. */
  KeyLookup(
      KeyTable table,
      KeyBatch keys,
      int dictionaryColumn,
      @Nullable Prefilter prefilter,
      PrefilterGate gate,
      NodeStats stats) {
    this.stats = stats;
    this.table = table;
    this.keys = keys;
    this.dictionaryColumn = dictionaryColumn;
    this.prefilter = prefilter;
    this.gate = gate;
  }

  /** Writes an id, or {@link KeyTable#ABSENT}, for each position of the batch. */
  void find(Batch batch, int[] ids) {
    Column.Encoding encoding = encoding(batch);
    if (encoding != null) {
      findEncoded(batch, encoding, ids);
      return;
    }
    keys.read(batch.columns(), batch.rows(), batch.size());
    int candidates = keys.liveCount;
    if (prefilter != null && !prefilter.isAtScan() && gate.admits(candidates)) {
      keys.prune(prefilter);
      gate.report(candidates, keys.liveCount);
    }
    findLive(ids);
  }

  /**
   * Writes 1 for each position whose key is in the table, and 0 for the rest. An exact bitmap is
   * the whole answer here, so a prefilter is never paused.
   */
  void contains(Batch batch, byte[] found) {
    int size = batch.size();
    KeyBitmap bitmap =
        table instanceof DirectTable direct
            ? direct.bitmap()
            : prefilter == null ? null : prefilter.bitmap();
    if (bitmap != null && !keys.isNullSafe() && encoding(batch) == null) {
      test(bitmap, batch, found);
      return;
    }
    if (ownIds.length < size) {
      ownIds = new int[size];
    }
    int[] ids = ownIds;
    find(batch, ids);
    for (int i = 0; i < size; i++) {
      found[i] = (byte) (~ids[i] >>> 31);
    }
  }

  /** The only key of the last batch, if it is null-aware. */
  Vector nullAwareKey() {
    return keys.keys[0];
  }

  private Column.@Nullable Encoding encoding(Batch batch) {
    return dictionaryColumn == NO_COLUMN ? null : batch.column(dictionaryColumn).encoding();
  }

  private void test(KeyBitmap bitmap, Batch batch, byte[] found) {
    int size = batch.size();
    LongVector longs = keys.longs();
    longs.read(batch, keys.column());
    bitmap.test(longs.values(), size, found);
    byte[] nulls = longs.nulls();
    for (int i = 0, n = longs.hasNulls() ? size : 0; i < n; i++) {
      found[i] = (byte) (found[i] & ~nulls[i]);
    }
    if (prefilter != null && stats.enabled()) {
      stats.add(
          NodeStats.Counter.ROWS_PRUNED,
          IntStream.range(0, size).filter(i -> (found[i] | nulls[i]) == 0).count());
    }
  }

  private void findLive(int[] ids) {
    if (keys.liveCount < keys.size) {
      Arrays.fill(ids, 0, keys.size, KeyTable.ABSENT);
    }
    table.find(keys, ids);
  }

  private void findEncoded(Batch batch, Column.Encoding encoding, int[] ids) {
    if (encoding.entries() != dictionary) {
      findEntries(encoding);
    }
    indices.read(encoding.indices(), batch.rows(), batch.size());
    long[] entries = indices.values();
    byte[] nulls = indices.nulls();
    for (int i = 0; i < batch.size(); i++) {
      ids[i] = nulls[i] != 0 ? KeyTable.ABSENT : idOfEntry[(int) entries[i]];
    }
  }

  private void findEntries(Column.Encoding encoding) {
    dictionary = encoding.entries();
    idOfEntry = new int[encoding.size()];
    int[] rows = new int[Math.min(encoding.size(), Settings.MAX_BATCH_SIZE)];
    int[] found = new int[rows.length];
    for (int from = 0; from < idOfEntry.length; from += rows.length) {
      int count = Math.min(rows.length, idOfEntry.length - from);
      for (int i = 0; i < count; i++) {
        rows[i] = from + i;
      }
      keys.readSingle(encoding.entries(), rows, count);
      findLive(found);
      System.arraycopy(found, 0, idOfEntry, from, count);
    }
  }
}
