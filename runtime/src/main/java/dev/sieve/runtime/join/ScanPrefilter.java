package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Positions;
import org.jspecify.annotations.Nullable;

/** Applies a join's prefilter to one stream of a scan, before any other column is read. */
final class ScanPrefilter implements Stage.Step {
  private final Prefilter prefilter;
  private final PrefilterGate gate;
  private final NodeStats stats;
  private final int column;
  private final boolean nullSafe;
  private final LongVector keys = new LongVector();
  private int[] kept = new int[0];
  private byte[] passes = new byte[0];

  ScanPrefilter(
      Prefilter prefilter, PrefilterGate gate, NodeStats stats, int column, boolean nullSafe) {
    this.nullSafe = nullSafe;
    this.stats = stats;
    this.prefilter = prefilter;
    this.gate = gate;
    this.column = column;
  }

  @Override
  public @Nullable Batch apply(Batch batch) {
    if (!gate.admits(batch.size())) {
      return batch;
    }
    if (kept.length < batch.size()) {
      kept = new int[batch.size()];
      passes = new byte[batch.size()];
    }
    keys.read(batch, column);
    prefilter.test(keys, nullSafe, passes);
    int count = Positions.of(passes, batch.size(), 1, kept);
    gate.report(batch.size(), count);
    stats.add(NodeStats.Counter.PROBE_ROWS, batch.size() - count);
    return batch.keep(kept, count);
  }
}
