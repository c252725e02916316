package dev.sieve.runtime.filter;

import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.batch.Column;
import dev.sieve.runtime.batch.Keys;
import dev.sieve.runtime.batch.LongKeys;
import dev.sieve.runtime.batch.Truth;
import dev.sieve.runtime.flow.Condition;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tests one column of a stream's batches against a list. A dictionary is tested once, and its
 * results are then picked by index.
 */
final class ValueEvaluator implements Condition.Evaluator {
  private static final int ENTRIES_AT_ONCE = 1024;

  private final ValueMembership list;
  private final int columnIndex;
  private final Keys keys;
  private final LongKeys indices = new LongKeys();
  private @Nullable Column dictionary;
  private byte[] entryTruth = new byte[0];

  ValueEvaluator(ValueMembership list, int columnIndex) {
    this.list = list;
    this.columnIndex = columnIndex;
    this.keys = list.lookup().newKeys();
  }

  @Override
  public void evaluate(Batch batch, byte[] truth) {
    Column column = batch.column(columnIndex);
    Column.Encoding encoding = column.encoding();
    if (encoding == null) {
      test(column, batch.rows(), batch.size(), truth);
      return;
    }
    if (encoding.entries() != dictionary) {
      testDictionary(encoding);
    }
    indices.read(encoding.indices(), batch.rows(), batch.size());
    long[] entries = indices.values();
    byte[] nulls = indices.nulls();
    byte[] byEntry = entryTruth;
    for (int i = 0, count = batch.size(); i < count; i++) {
      // A NULL's index is arbitrary, so it reads the first place.
      truth[i] = byEntry[(int) entries[i] & (nulls[i] - 1)];
    }
    Truth.unknownWhereNull(truth, indices);
  }

  private void test(Column column, int[] rows, int count, byte[] truth) {
    keys.read(column, rows, count);
    list.lookup().test(keys, truth);
    Truth.ofMembership(truth, keys, list.hasNull());
  }

  private void testDictionary(Column.Encoding encoding) {
    entryTruth = new byte[Math.max(1, encoding.size())];
    byte[] truth = new byte[ENTRIES_AT_ONCE];
    for (int from = 0; from < encoding.size(); from += ENTRIES_AT_ONCE) {
      int count = Math.min(ENTRIES_AT_ONCE, encoding.size() - from);
      test(encoding.entries(), IntStream.range(from, from + count).toArray(), count, truth);
      System.arraycopy(truth, 0, entryTruth, from, count);
    }
    dictionary = encoding.entries();
  }
}
