package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.join.probe.Probes;
import dev.sieve.runtime.join.probe.RowBuild;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.range.Search;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins rows that no hash can split, such as those of one key. It builds as much of one side as
 * fits, streams the whole other side past that, and goes on with the next chunk. The side in chunks
 * is the one whose rows need a verdict, so no chunk needs to know of another. A full join takes a
 * second pass, for its right rows without a match.
 */
final class ChunkedJoin implements BatchStream, Resource {
  private final HashJoinOperator join;
  private final InMemoryJoin inMemory;
  private final SpilledRows left;
  private final SpilledRows right;
  private final Context context;
  private final Resources held = new Resources();
  private boolean chunksLeft;
  private boolean secondPass;
  private BatchStream chunks;
  private @Nullable Batch refused;
  private @Nullable Flow output;

  ChunkedJoin(
      HashJoinOperator join,
      InMemoryJoin inMemory,
      SpilledRows left,
      SpilledRows right,
      Context context) {
    this.join = join;
    this.inMemory = inMemory;
    this.left = left;
    this.right = right;
    this.context = context;
    this.chunksLeft =
        join.type() == JoinType.INNER
            ? left.weight() < right.weight()
            : join.type() != JoinType.RIGHT;
    this.chunks = (chunksLeft ? left : right).open(context);
  }

  Flow start() {
    return Flow.of(context, this, this);
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = output == null ? null : output.next();
      if (batch != null) {
        return batch;
      }
      close();
      RowBuild build = nextChunk();
      if (build == null && (join.type() != JoinType.FULL || secondPass)) {
        return null;
      } else if (build == null) {
        secondPass = true;
        chunksLeft = false;
        chunks = right.open(context);
      } else {
        output = probe(build, (chunksLeft ? right : left).open(context));
      }
    }
  }

  @Override
  public void close() {
    Throwable failure = output == null ? null : Resources.closeAfter(null, output);
    output = null;
    Resources.rethrow(Resources.closeAfter(failure, held));
  }

  private Flow probe(RowBuild build, Flow other) {
    Probes probes = inMemory.probes();
    if (join.type() != JoinType.FULL) {
      return probes.ofRows(build, other);
    }
    return secondPass ? probes.unmatched(build, other) : probes.pairs(build, other, false, true);
  }

  /**
   * A chunk has at least a batch, whatever the budget, and grows while there is room for its table.
   */
  private @Nullable RowBuild nextChunk() {
    MemoryBudget.Reservation holder = context.execution().memory().reserve();
    int batchSize = context.settings().batchSize();
    RowStore rows = new RowStore(join.input(chunksLeft).used().used(), holder.part(), batchSize);
    held.add(rows);
    Search search = join.residual() == null ? null : join.residual().search();
    long indexBytes =
        SpilledRows.TABLE_BYTES_PER_ROW + (search == null ? 0L : search.bytesPerRow());
    try (MemoryBudget.Reservation table = holder.part()) {
      for (Batch batch; (batch = refused == null ? chunks.next() : refused) != null; ) {
        refused = null;
        long tableBytes = indexBytes * (rows.size() + (long) batch.size());
        if (rows.size() < batchSize && rows.bytes() < Batch.MAX_BYTES / 2) {
          rows.overdraw(batch);
        } else if (!table.tryResize(tableBytes) || !rows.tryAdd(batch)) {
          refused = batch;
          break;
        }
      }
    }
    if (rows.size() == 0) {
      return null;
    }
    RowBuild build = new RowBuild(rows, join.keys(), chunksLeft, context, holder);
    held.add(build);
    build.fill(Claim.OVERDRAW);
    build.addSearch(join.residual(), Claim.OVERDRAW);
    inMemory.report(build);
    return build;
  }
}
