package dev.sieve.runtime.join;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.partition.SpilledPartitions;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins two inputs of which neither fits in memory. Both go to disk, split by the hash of their
 * keys, and each pair of partitions is then joined by building its smaller side. A pair that does
 * not fit is split again, and one that splitting does not shrink is left to a {@link ChunkedJoin}.
 *
 * <p>A row with a NULL in a null-aware key belongs to no partition. Such right rows are added to
 * every partition, and such left rows are joined with the whole right input.
 */
final class SpilledJoin implements BatchStream, Resource {
  private static final int LEAST_PARTITIONS = 4;

  /** A table takes about twice the memory of its rows, and partitions differ in size. */
  private static final int PARTITIONS_PER_FILL = 4;

  /**
   * A partition with more than this share of the rows that were split has too few keys to split.
   */
  private static final double POOR_SPLIT = 0.75;

  private final HashJoinOperator join;
  private final Context context;
  private final InMemoryJoin inMemory;
  private final Resources files = new Resources();

  /** What is left to do, the next first. Running a pair may add others. */
  private final Deque<Task> tasks = new ArrayDeque<>();

  private @Nullable Flow output;

  private sealed interface Task {}

  /** Closes the files whose pairs are all done. */
  private record Release(Resource files) implements Task {}

  /** A pair that no hash splits. */
  private record Chunks(Pair pair) implements Task {}

  /**
   * Rows of both sides that need no others.
   *
   * @param splitBy the keys by which they were split off
   * @param splitRows the rows of the smaller side before that
   */
  private record Pair(
      SpilledRows left, SpilledRows right, List<JoinKey> splitBy, long splitRows, int level)
      implements Task {}

  SpilledJoin(HashJoinOperator join, Context context) {
    this.join = join;
    this.context = context.unlimited();
    this.inMemory = new InMemoryJoin(join, this.context, false);
  }

  /** Writes both inputs, one after the other, starting with the side that did not fit. */
  void start(Supplier<Flow> left, Supplier<Flow> right, Side refused) {
    List<JoinKey> plain = join.keys().stream().filter(key -> !key.isNullAware()).toList();
    List<JoinKey> by = plain.isEmpty() && takesWildcards() ? join.keys() : plain;
    boolean tiny =
        refused.kept().count() < context.settings().batchSize()
            && refused.kept().bytes() < Batch.MAX_BYTES;
    split(
        left,
        right,
        refused.isLeft(),
        by,
        by.isEmpty() ? 1 : tiny ? 2 * LEAST_PARTITIONS : SpilledPartitions.FAN_OUT,
        0);
  }

  /**
   * The output, once the inputs have been written. Where the memory has room for several builds,
   * each pair of partitions is a morsel, which any thread may join.
   */
  Source output() {
    List<Pair> pairs = tasks.stream().filter(Pair.class::isInstance).map(Pair.class::cast).toList();
    long largest =
        pairs.stream()
            .mapToLong(pair -> Math.min(pair.left.weight(), pair.right.weight()))
            .max()
            .orElse(0);
    Execution execution = context.execution();
    int threads = execution.scheduler().parallelism();
    if (threads == 1
        || !join.left().traits().columnar()
        || !join.right().traits().columnar()
        || (join.residual() != null && !join.residual().condition().threadSafe())
        || (long) threads * PARTITIONS_PER_FILL * largest > execution.memory().available()) {
      return Source.atHand(this, this);
    }
    Iterator<Pair> rest = pairs.iterator();
    return new Source() {
      @Override
      public @Nullable Morsel next() {
        if (!rest.hasNext()) {
          return null;
        }
        SpilledJoin alone = new SpilledJoin(join, context);
        alone.tasks.push(rest.next());
        return new CopiedMorsel(alone, alone);
      }

      @Override
      public boolean isColumnar() {
        return true;
      }

      @Override
      public void close() {
        SpilledJoin.this.close();
      }
    };
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (output != null) {
        Batch batch = output.next();
        if (batch != null) {
          return batch;
        }
        output.close();
        output = null;
      }
      if (tasks.isEmpty()) {
        return null;
      }
      context.execution().checkStop();
      Task task = tasks.pop();
      if (task instanceof Pair pair) {
        output = run(pair);
      } else if (task instanceof Chunks chunks) {
        output =
            new ChunkedJoin(join, inMemory, chunks.pair.left, chunks.pair.right, context).start();
      } else if (task instanceof Release release) {
        release.files.close();
      }
    }
  }

  @Override
  public void close() {
    tasks.clear();
    Throwable failure = output == null ? null : Resources.closeAfter(null, output);
    output = null;
    Resources.rethrow(Resources.closeAfter(failure, files));
  }

  /** A right row that is in every partition cannot be told to have no match. */
  private boolean takesWildcards() {
    return !join.type().keepsUnmatched(false);
  }

  private void split(
      Supplier<Flow> leftRows,
      Supplier<Flow> rightRows,
      boolean leftFirst,
      List<JoinKey> by,
      int partitions,
      int level) {
    Execution execution = context.execution();
    execution.stats(join.nodeId()).add(NodeStats.Counter.PARTITIONS, partitions);
    SpilledSide left = new SpilledSide(join, true, by, partitions, level, execution);
    SpilledSide right = new SpilledSide(join, false, by, partitions, level, execution);
    Resources both = new Resources();
    both.add(left);
    both.add(right);
    files.add(both);
    write(leftFirst ? leftRows : rightRows, leftFirst ? left : right);
    write(leftFirst ? rightRows : leftRows, leftFirst ? right : left);
    tasks.push(new Release(both));
    long rows = Math.min(left.rows(), right.rows());
    SpilledRows none = new SpilledRows(List.of());
    SpilledRows wholeRight = SpilledRows.of(right.wildcards()).and(right.partitions());
    add(new Pair(SpilledRows.of(left.unmatchable()), none, by, 0, level));
    add(new Pair(none, SpilledRows.of(right.unmatchable()), by, 0, level));
    add(
        new Pair(
            SpilledRows.of(left.wildcards()),
            left.wildcards().rows() == 0 ? none : wholeRight,
            by,
            0,
            level));
    for (int p = 0; p < partitions; p++) {
      add(
          new Pair(
              SpilledRows.of(left.partitions().get(p)),
              SpilledRows.of(right.wildcards()).and(List.of(right.partitions().get(p))),
              by,
              rows,
              level));
    }
  }

  private void write(Supplier<Flow> rows, SpilledSide side) {
    try (Flow flow = rows.get()) {
      flow.readAhead();
      side.write(flow, context.execution());
    }
  }

  private void add(Pair pair) {
    boolean hasLeft = pair.left.rows() > 0;
    boolean hasRight = pair.right.rows() > 0;
    if ((hasLeft && hasRight)
        || (hasLeft && join.type().keepsUnmatched(true))
        || (hasRight && join.type().keepsUnmatched(false))) {
      tasks.push(pair);
    }
  }

  private @Nullable Flow run(Pair pair) {
    boolean buildLeft =
        pair.left.rows() == 0
            || (pair.right.rows() > 0 && pair.left.weight() < pair.right.weight());
    SpilledRows built = buildLeft ? pair.left : pair.right;
    Resources sides = new Resources();
    Flow flow = null;
    long rowsThatFit;
    try {
      Side build = side(built, buildLeft, sides);
      Side probe = side(buildLeft ? pair.right : pair.left, !buildLeft, sides);
      build.setClaim(built.isOneBatch(context.settings()) ? Claim.OVERDRAW : Claim.TRY);
      boolean fits = build.readAll();
      RuntimeException failure = build.failure();
      if (failure != null) {
        throw failure;
      }
      rowsThatFit = Math.max(1, build.kept().count());
      flow = fits ? inMemory.tryJoin(build, probe) : null;
    } finally {
      if (flow == null) {
        sides.close();
      }
    }
    if (flow == null) {
      divide(
          pair,
          Math.min(
              SpilledPartitions.FAN_OUT,
              Math.max(
                  LEAST_PARTITIONS,
                  Ints.saturatedCast(PARTITIONS_PER_FILL * built.rows() / rowsThatFit))));
      return null;
    }
    return flow.holding(sides);
  }

  private void divide(Pair pair, int partitions) {
    boolean shrank = Math.min(pair.left.rows(), pair.right.rows()) <= POOR_SPLIT * pair.splitRows;
    boolean hasMoreKeys = pair.splitBy.size() < join.keys().size() && takesWildcards();
    if (shrank ? !pair.splitBy.isEmpty() : hasMoreKeys) {
      split(
          () -> pair.left.open(context),
          () -> pair.right.open(context),
          true,
          shrank ? pair.splitBy : join.keys(),
          partitions,
          pair.level + 1);
    } else {
      tasks.push(new Chunks(pair));
    }
  }

  private Side side(SpilledRows rows, boolean left, Resources owner) {
    Side side = new Side(join, join.input(left).from(rows), left, context);
    owner.add(side);
    return side;
  }
}
