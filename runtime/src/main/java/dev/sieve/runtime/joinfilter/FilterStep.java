package dev.sieve.runtime.joinfilter;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.set.PrefilterGate;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Positions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a {@link KeyFilter} to one stream. */
final class FilterStep implements Stage.Step {
  private final int[] places;
  private final boolean passesNull;
  private final @Nullable PrefilterGate gate;
  private final Tests tests;
  private final NodeStats stats;
  private long seen;
  private int[] kept = new int[0];
  private byte[] passes = new byte[0];
  private byte[] nulls = new byte[0];

  /** Gives a stream the test for its next batch. */
  @FunctionalInterface
  interface Tests {
    /**
     * Returns null if there is no test yet.
     *
     * @param rows how many rows the stream has had
     * @param prunes whether the last window of them was pruned well
     */
    KeyScreen.@Nullable Tester best(long rows, boolean prunes);
  }

  /** With no {@code gate} it never pauses. */
  FilterStep(
      List<Integer> columns,
      boolean passesNull,
      @Nullable PrefilterGate gate,
      Tests tests,
      NodeStats stats) {
    this.places = Ints.toArray(columns);
    this.passesNull = passesNull;
    this.gate = gate;
    this.tests = tests;
    this.stats = stats;
  }

  @Override
  public @Nullable Batch apply(Batch batch) {
    int size = batch.size();
    seen += size;
    KeyScreen.Tester tester =
        gate == null || gate.admits(size)
            ? tests.best(seen, gate != null && gate.prunesWell())
            : null;
    if (tester == null) {
      return batch;
    }
    if (kept.length < size) {
      kept = new int[size];
      passes = new byte[size];
      nulls = new byte[size];
    }
    Column[] keys = new Column[places.length];
    for (int k = 0; k < keys.length; k++) {
      keys[k] = batch.column(places[k]);
    }
    tester.test(keys, batch.rows(), size, passes);
    if (passesNull) {
      keys[0].readNulls(batch.rows(), size, nulls);
      for (int i = 0; i < size; i++) {
        passes[i] = (byte) (passes[i] | nulls[i]);
      }
    }
    int count = Positions.of(passes, size, 1, kept);
    if (gate != null) {
      gate.report(size, count);
    }
    stats.add(NodeStats.Counter.ROWS_PRUNED, size - count);
    stats.add(NodeStats.Counter.PROBE_ROWS, size - count);
    return batch.keep(kept, count);
  }
}
