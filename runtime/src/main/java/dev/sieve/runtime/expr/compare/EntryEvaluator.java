package dev.sieve.runtime.expr.compare;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests a dictionary once, and picks the results by index. Other columns are tested directly. */
final class EntryEvaluator implements Condition.Evaluator {
  private static final int ENTRIES_AT_ONCE = 1024;

  private final int column;
  private final ColumnTest test;
  private final LongVector indices = new LongVector();
  private @Nullable Column dictionary;
  private byte[] byEntry = new byte[0];

  EntryEvaluator(int column, ColumnTest test) {
    this.column = column;
    this.test = test;
  }

  @Override
  public void evaluate(Batch batch, byte[] truth) {
    Column values = batch.column(column);
    Column.Encoding encoding = values.encoding();
    if (encoding == null) {
      test.apply(values, batch.rows(), batch.size(), truth);
      return;
    }
    if (encoding.entries() != dictionary) {
      testEntries(encoding);
    }
    indices.read(encoding.indices(), batch.rows(), batch.size());
    long[] entries = indices.values();
    byte[] nulls = indices.nulls();
    for (int i = 0, count = batch.size(); i < count; i++) {
      truth[i] = byEntry[(int) entries[i] & (nulls[i] - 1)];
    }
    Truth.unknownWhereNull(truth, indices);
  }

  private void testEntries(Column.Encoding encoding) {
    byEntry = new byte[Math.max(1, encoding.size())];
    byte[] truth = new byte[Math.min(ENTRIES_AT_ONCE, encoding.size())];
    for (int from = 0; from < encoding.size(); from += truth.length) {
      int count = Math.min(truth.length, encoding.size() - from);
      test.apply(encoding.entries(), IntStream.range(from, from + count).toArray(), count, truth);
      System.arraycopy(truth, 0, byEntry, from, count);
    }
    dictionary = encoding.entries();
  }
}
