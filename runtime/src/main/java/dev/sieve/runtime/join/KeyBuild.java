package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import java.util.List;

/**
 * The build of a join that only asks whether a key exists. It keeps each key once and no rows, so
 * neither its memory nor a probe's time grows with the fan-out.
 */
final class KeyBuild implements Intake, Resource {
  private final KeyIndex index;
  private final JoinType type;
  private final boolean keyless;
  private final boolean nullAware;
  private int[] ids = new int[0];
  private long rows;
  private boolean hasNull;

  /** Creates a build whose keys are not null-aware, or are a single one that is. */
  KeyBuild(
      List<JoinKey> keys,
      boolean buildIsLeft,
      int expectedRows,
      JoinType type,
      Context context,
      NodeStats stats) {
    TableDemand demand = new TableDemand(false, expectedRows, context.execution().memory());
    this.index = new KeyIndex(keys, buildIsLeft, demand, context, stats);
    this.type = type;
    this.keyless = keys.isEmpty();
    this.nullAware = !keyless && keys.get(0).nulls() == NullMode.NULL_AWARE;
  }

  @Override
  public void add(Batch batch) {
    if (ids.length < batch.size()) {
      ids = new int[batch.size()];
    }
    int nulls = index.add(batch.columns(), batch.rows(), batch.size(), ids);
    hasNull |= nullAware && nulls > 0;
    rows += batch.size();
  }

  @Override
  public long bytes() {
    return index.bytes();
  }

  @Override
  public boolean isComplete() {
    return (keyless && rows > 0) || (hasNull && (type == JoinType.SEMI || type == JoinType.ANTI));
  }

  /** Adds the rest of the input, as far as it could change the result, and ends the filling. */
  void finish(BatchStream input) {
    for (Batch batch; !isComplete() && (batch = input.next()) != null; ) {
      add(batch);
    }
    index.finish();
  }

  /** Reports this as the build of its join. */
  void report(NodeStats stats) {
    stats.add(NodeStats.Counter.BUILD_ROWS, rows);
    stats.record(NodeStats.Choice.STRATEGY, index.table().strategy());
  }

  boolean hasRows() {
    return rows > 0;
  }

  KeyIndex index() {
    return index;
  }

  /** Whether no probe row can match. */
  boolean isEmpty() {
    return index.table().size() == 0 && !hasNull;
  }

  /** Whether the join's result is empty, whatever the probe rows are. */
  boolean rejectsEveryRow() {
    return type == JoinType.SEMI ? isEmpty() : type == JoinType.ANTI && isComplete();
  }

  /** Tells, for one stream, the truth of each probe row's key being in the build. */
  Condition.Evaluator membership(NodeStats stats) {
    return isEmpty()
        ? (batch, truth) -> Arrays.fill(truth, 0, batch.size(), Truth.FALSE)
        : new Probe(hasNull, stats);
  }

  /** Drops, from one stream, the rows whose key is absent. A null-aware NULL stays. */
  Stage.Step sift(NodeStats stats) {
    return Verdict.unlessFalse(new Probe(false, stats));
  }

  @Override
  public void close() {
    index.close();
  }

  private final class Probe implements Condition.Evaluator {
    private final KeyLookup lookup = index.newLookup();
    private final boolean missIsUnknown;
    private final NodeStats stats;

    Probe(boolean missIsUnknown, NodeStats stats) {
      this.missIsUnknown = missIsUnknown;
      this.stats = stats;
    }

    @Override
    public void evaluate(Batch batch, byte[] truth) {
      lookup.contains(batch, truth);
      HitRate.count(stats, truth, batch.size());
      if (nullAware) {
        Truth.ofMembership(truth, lookup.nullAwareKey(), missIsUnknown);
      }
    }
  }
}
