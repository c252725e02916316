package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A condition that reads one column and has no side effect. If the column is encoded, each entry is
 * tested when a row first has it, so no entry is tested that a guard excludes.
 */
public record EntryCondition(int column, Condition condition) implements Condition {
  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> evaluators = condition.open(context);
    return () -> evaluator(column, evaluators.get());
  }

  /** Does the same for an evaluator. */
  public static Evaluator evaluator(int column, Evaluator evaluator) {
    return new Tester(column, evaluator);
  }

  private static final class Tester implements Evaluator {
    /** Bits that no truth value has. */
    private static final byte UNTESTED = 4;

    private static final byte LISTED = 8;

    private final int column;
    private final Evaluator evaluator;
    private final EntryIndices indices = new EntryIndices();
    private @Nullable Column dictionary;
    private byte[] byEntry = new byte[0];

    Tester(int column, Evaluator evaluator) {
      this.column = column;
      this.evaluator = evaluator;
    }

    @Override
    public void evaluate(Batch batch, byte[] truth) {
      Column.Encoding encoding = batch.column(column).encoding();
      if (encoding == null) {
        evaluator.evaluate(batch, truth);
        return;
      }
      if (encoding.entries() != dictionary || byEntry.length != encoding.size() + 1) {
        byEntry = new byte[encoding.size() + 1];
        Arrays.fill(byEntry, UNTESTED);
        dictionary = encoding.entries();
      }
      long[] entries = indices.read(encoding, batch);
      if (!pick(entries, batch.size(), truth)) {
        testNewEntries(encoding, entries, batch.size(), truth);
        pick(entries, batch.size(), truth);
      }
    }

    /** Returns whether each of the entries has been tested. */
    private boolean pick(long[] entries, int count, byte[] truth) {
      byte[] known = byEntry;
      int all = 0;
      for (int i = 0; i < count; i++) {
        truth[i] = known[(int) entries[i]];
        all |= truth[i];
      }
      return (all & UNTESTED) == 0;
    }

    private void testNewEntries(
        Column.Encoding encoding, long[] entries, int size, byte[] scratch) {
      int[] untested = new int[size];
      int count = 0;
      for (int i = 0; i < size; i++) {
        int entry = (int) entries[i];
        if (byEntry[entry] == UNTESTED) {
          byEntry[entry] = LISTED;
          untested[count++] = entry;
        }
      }
      // The test may fail, and then be tried again on fewer rows.
      for (int i = 0; i < count; i++) {
        byEntry[untested[i]] = UNTESTED;
      }
      evaluator.evaluate(EntryIndices.batchOf(encoding, untested, count, column), scratch);
      for (int i = 0; i < count; i++) {
        byEntry[untested[i]] = scratch[i];
      }
    }
  }

  @Override
  public @Nullable ValueTest valueTest(Context context) {
    return condition.valueTest(context);
  }

  @Override
  public @Nullable ValueTest partialTest(Context context) {
    return condition.partialTest(context);
  }
}
