package dev.sieve.runtime.join;

import dev.sieve.runtime.NodeStats;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.batch.Batch;
import dev.sieve.runtime.batch.Truth;
import dev.sieve.runtime.flow.BatchStream;
import dev.sieve.runtime.flow.Condition;
import dev.sieve.runtime.flow.Context;
import java.util.Arrays;
import java.util.List;

/**
 * The build of a join that only asks whether a key exists. It keeps each key once and no rows, so
 * neither its memory nor a probe's time grows with the fan-out.
 */
final class KeyBuild implements Resource {
  private final KeyIndex index;
  private final NodeStats stats;
  private final boolean keyless;
  private final boolean nullAware;
  private int[] ids = new int[0];
  private long rows;
  private boolean hasNull;

  /** Creates a build whose keys are not null-aware, or are a single one that is. */
  KeyBuild(List<JoinKey> keys, boolean buildIsLeft, Context context, NodeStats stats) {
    this.index = new KeyIndex(keys, buildIsLeft, context, stats);
    this.stats = stats;
    this.keyless = keys.isEmpty();
    this.nullAware = !keyless && keys.get(0).nulls() == NullMode.NULL_AWARE;
  }

  /** Reads the build input, but only as far as more rows could change the result. */
  void addUntilDecided(BatchStream input, JoinType type) {
    addAll(() -> (keyless && rows > 0) || (hasNull && type != JoinType.MARK) ? null : input.next());
  }

  void addAll(BatchStream input) {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      if (ids.length < batch.size()) {
        ids = new int[batch.size()];
      }
      int nulls = index.add(batch.columns(), batch.rows(), batch.size(), ids);
      hasNull |= nullAware && nulls > 0;
      rows += batch.size();
    }
    index.finish();
    stats.add(NodeStats.Counter.BUILD_ROWS, rows);
    stats.record(NodeStats.Choice.STRATEGY, index.table().strategy());
  }

  KeyIndex index() {
    return index;
  }

  /** Whether no probe row can match. */
  boolean isEmpty() {
    return index.table().size() == 0 && !hasNull;
  }

  /** Whether the join's result is empty, whatever the probe rows are. */
  boolean rejectsEveryRow(JoinType type) {
    return type == JoinType.SEMI
        ? isEmpty()
        : type == JoinType.ANTI && (hasNull || (keyless && !isEmpty()));
  }

  /** Tells, for one stream, whether each probe row's key is in the build. */
  Condition.Evaluator evaluator() {
    if (isEmpty()) {
      return (batch, truth) -> Arrays.fill(truth, 0, batch.size(), Truth.FALSE);
    }
    return new Probe();
  }

  @Override
  public void close() {
    index.close();
  }

  private final class Probe implements Condition.Evaluator {
    private final KeyLookup lookup = index.newLookup();
    private int[] found = new int[0];

    @Override
    public void evaluate(Batch batch, byte[] truth) {
      int size = batch.size();
      if (found.length < size) {
        found = new int[size];
      }
      int[] result = found;
      lookup.find(batch, result);
      for (int i = 0; i < size; i++) {
        truth[i] = (byte) (~result[i] >>> 31);
      }
      HitRate.count(stats, result, size);
      if (nullAware) {
        Truth.ofMembership(truth, lookup.nullAwareKey(), hasNull);
      }
    }
  }
}
