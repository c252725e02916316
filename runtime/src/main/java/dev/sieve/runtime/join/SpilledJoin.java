package dev.sieve.runtime.join;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.Deque;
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
  /**
   * The size of an input is unknown at first. With more partitions, each one's share of a batch
   * gets too small to write quickly.
   */
  private static final int FIRST_PARTITIONS = 32;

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

  /** What is left to do. A task may add others, and returns its output, if it has any. */
  private final Deque<Supplier<@Nullable Flow>> tasks = new ArrayDeque<>();

  private @Nullable Flow output;

  /**
   * Rows of both sides that need no others.
   *
   * @param splitBy the keys by which they were split off
   * @param splitRows the rows of the smaller side before that
   */
  private record Pair(
      SpilledRows left, SpilledRows right, List<JoinKey> splitBy, long splitRows, int level) {}

  SpilledJoin(HashJoinOperator join, Context context) {
    this.join = join;
    this.context = context.unlimited();
    this.inMemory = new InMemoryJoin(join, this.context, false);
  }

  /** Writes both inputs, one after the other, starting with the side that did not fit. */
  void start(Supplier<Flow> left, Supplier<Flow> right, Side refused) {
    List<JoinKey> plain = join.keys().stream().filter(key -> !key.isNullAware()).toList();
    List<JoinKey> by = plain.isEmpty() && takesWildcards() ? join.keys() : plain;
    boolean tiny = refused.kept().count() < context.settings().batchSize();
    split(
        left,
        right,
        refused.isLeft(),
        by,
        by.isEmpty() ? 1 : tiny ? 2 * LEAST_PARTITIONS : FIRST_PARTITIONS,
        0);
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
      output = tasks.pop().get();
    }
  }

  @Override
  public void close() {
    tasks.clear();
    if (output != null) {
      files.add(output);
    }
    output = null;
    files.close();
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
    tasks.push(
        () -> {
          both.close();
          return null;
        });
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
      tasks.push(() -> run(pair));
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
      build.setClaim(built.rows() <= context.settings().batchSize() ? Claim.OVERDRAW : Claim.TRY);
      boolean fits = build.readAll();
      RuntimeException failure = build.failure();
      if (failure != null) {
        throw failure;
      }
      rowsThatFit = Math.max(context.settings().batchSize(), build.kept().count());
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
              FIRST_PARTITIONS,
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
      tasks.push(() -> new ChunkedJoin(join, inMemory, pair.left, pair.right, context).start());
    }
  }

  private Side side(SpilledRows rows, boolean left, Resources owner) {
    Side side = new Side(join, join.input(left).from(rows), left, context);
    owner.add(side);
    return side;
  }
}
