package dev.sieve.runtime.join;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import java.util.stream.Stream;

/** The rows of some runs on disk, which can be read any number of times. */
record SpilledRows(List<SpillRun> runs) implements Operator {
  /** About what a row takes in a table, beside its values. */
  static final int TABLE_BYTES_PER_ROW = 40;

  static SpilledRows of(SpillRun run) {
    return new SpilledRows(List.of(run));
  }

  SpilledRows and(List<SpillRun> more) {
    return new SpilledRows(Stream.concat(runs.stream(), more.stream()).toList());
  }

  long rows() {
    return runs.stream().mapToLong(SpillRun::rows).sum();
  }

  /** About the memory that a build of the rows takes. */
  long weight() {
    return runs.stream().mapToLong(SpillRun::bytes).sum() + TABLE_BYTES_PER_ROW * rows();
  }

  /**
   * Whether the rows are no more than a bounded batch has, so that splitting them gains nothing.
   */
  boolean isOneBatch(Settings settings) {
    return rows() <= 1 || (rows() <= settings.batchSize() && weight() <= Batch.MAX_BYTES);
  }

  @Override
  public Flow open(Context context) {
    return Flow.of(
        context,
        runs.stream().map(SpillRun::read).reduce(() -> null, BatchStream::andThen),
        () -> {});
  }
}
