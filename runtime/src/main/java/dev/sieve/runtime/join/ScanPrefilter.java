package dev.sieve.runtime.join;

import dev.sieve.runtime.NodeStats;
import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.batch.LongKeys;
import dev.sieve.runtime.flow.Stage;
import org.jspecify.annotations.Nullable;

/** Applies a join's prefilter to one stream of a scan, before any other column is read. */
final class ScanPrefilter implements Stage.Step {
  private final Prefilter prefilter;
  private final PrefilterGate gate;
  private final NodeStats stats;
  private final int column;
  private final LongKeys keys = new LongKeys();
  private int[] kept = new int[0];

  ScanPrefilter(Prefilter prefilter, PrefilterGate gate, NodeStats stats, int column) {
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
    }
    keys.read(batch, column);
    int count = prefilter.apply(keys, Batch.ALL, batch.size(), kept);
    gate.report(batch.size(), count);
    stats.add(NodeStats.Counter.PROBE_ROWS, batch.size() - count);
    return batch.keep(kept, count);
  }
}
