package dev.sieve.runtime.sort;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Truth;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The last row of a top-N so far. The thread of the top-N moves it forward, and drops the rows that
 * do not come before it. As a filter, it has any thread drop rows by the first key.
 */
final class Cutoff implements DynamicFilter {
  /** A filter that drops few rows, as of an input in the reverse order, sits this many out. */
  private static final int PAUSED_BATCHES = 4;

  private final List<SortKey> keys;
  private final List<KeyBound> bounds;
  private volatile @Nullable Value first;

  /** A holder, which is new whenever the cutoff has moved. */
  private static final class Value {
    final @Nullable Object value;
    final Supplier<ValueSet> wanted;

    Value(@Nullable Object value, SortKey key) {
      this.value = value;
      this.wanted = Suppliers.memoize(() -> upTo(value, key));
    }
  }

  Cutoff(List<SortKey> keys) {
    this.keys = keys;
    this.bounds = keys.stream().map(KeyBound::new).toList();
  }

  void moveTo(Column[] columns, int row) {
    for (int k = 0; k < keys.size(); k++) {
      bounds.get(k).set(columns[keys.get(k).column()].get(row));
    }
    first = new Value(columns[keys.get(0).column()].get(row), keys.get(0));
  }

  boolean isSet() {
    return first != null;
  }

  /**
   * The rows that come before the cutoff and may be among the batch's first, or null if none do.
   */
  @Nullable Batch before(Batch batch, long wanted) {
    if (wanted >= batch.size()) {
      return isSet() ? before(batch) : batch;
    }
    KeyBound own = bounds.get(0);
    int count = own.selectBest(batch, (int) wanted);
    Batch best = batch.keep(own.positions, count);
    return best != null && isSet() ? before(best) : best;
  }

  private @Nullable Batch before(Batch batch) {
    byte[] verdicts = new byte[0];
    int[] rows = batch.rows();
    int[] positions = Batch.ALL;
    int count = batch.size();
    for (int k = 0; k < keys.size() && count > 0; k++) {
      KeyBound bound = bounds.get(k);
      int kept = bound.select(batch.column(keys.get(k).column()), rows, count);
      if (k == 0 && kept == 0) {
        return null;
      }
      verdicts = k == 0 ? new byte[count] : verdicts;
      int[] tiedRows = new int[kept];
      int[] tiedPositions = new int[kept];
      count = 0;
      for (int j = 0; j < kept; j++) {
        int position = positions[bound.positions[j]];
        if (bound.tied[j]) {
          tiedRows[count] = batch.rows()[position];
          tiedPositions[count++] = position;
        } else {
          verdicts[position] = Truth.TRUE;
        }
      }
      rows = tiedRows;
      positions = tiedPositions;
    }
    return batch.where(verdicts, Truth.TRUE, bounds.get(0).positions);
  }

  @Override
  public ValueSet wanted(long maxKeys) {
    Value latest = first;
    return latest == null ? ValueSet.ALL : latest.wanted.get();
  }

  private static ValueSet upTo(@Nullable Object value, SortKey key) {
    if (value == null) {
      return key.nullsFirst() ? ValueSet.NULL : ValueSet.ALL;
    } else if (!key.order().isNumeric() && !key.order().isBytes()) {
      return ValueSet.ALL;
    }
    Object bound = key.order().key(value);
    return (key.descending() ? ValueSet.atLeast(bound) : ValueSet.atMost(bound))
        .orNull(key.nullsFirst());
  }

  @Override
  public Stage.Step newStep(List<Integer> columns, boolean mayPause) {
    KeyBound bound = new KeyBound(keys.get(0));
    return new Stage.Step() {
      private @Nullable Value known;
      private int pause;

      @Override
      public @Nullable Batch apply(Batch batch) {
        Value latest = first;
        if (latest == null) {
          return batch;
        } else if (latest != known) {
          known = latest;
          bound.set(latest.value);
        }
        if (pause > 0) {
          pause--;
          return batch;
        }
        int kept = bound.select(batch.column(columns.get(0)), batch.rows(), batch.size());
        pause = mayPause && kept > batch.size() / 2 && kept > 1 ? PAUSED_BATCHES : 0;
        return batch.keep(bound.positions, kept);
      }
    };
  }
}
