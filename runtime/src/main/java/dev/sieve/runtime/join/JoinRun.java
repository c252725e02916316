package dev.sieve.runtime.join;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.join.probe.JoinType;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.rows.RowInput;
import org.jspecify.annotations.Nullable;

/**
 * One run of a join: chooses the side to build, and joins in memory if that fits and on disk if
 * not.
 */
final class JoinRun implements Resource {
  private final HashJoinOperator join;
  private final Context context;
  private final NodeStats stats;
  private final Resources resources = new Resources();
  private final Side left;
  private final Side right;
  private final InMemoryJoin inMemory;

  JoinRun(HashJoinOperator join, Context context) {
    this.join = join;
    this.context = context;
    this.stats = context.execution().stats(join.nodeId());
    this.left = new Side(join, join.left(), true, context);
    this.right = new Side(join, join.right(), false, context);
    this.inMemory = new InMemoryJoin(join, context, true);
    resources.add(left);
    resources.add(right);
  }

  Flow start() {
    Boolean streamsLeft = context.fedBack().get(join.nodeId());
    if (streamsLeft != null) {
      return streamsLeft ? streamPast(right, left) : streamPast(left, right);
    }
    if (looksAtLeftFirst() && left.isEmpty()) {
      return nothing();
    }
    SideChooser.Choice choice = new SideChooser(join, left, right, context).choose();
    Side build = choice.build();
    Flow flow = tryBuilding(build);
    if (flow == null && choice.maySwap()) {
      flow = tryBuilding(build == left ? right : left);
    }
    return flow == null ? spill(build) : flow;
  }

  @Override
  public void close() {
    resources.close();
  }

  /**
   * A sub-query must not be evaluated for an empty outer input. That is checked first, unless the
   * outer input would then do work that the sub-query's keys could have spared it, or hold a
   * connection.
   */
  private boolean looksAtLeftFirst() {
    return join.type() != JoinType.INNER
        && !join.type().keepsUnmatched(false)
        && !join.left().traits().isRemote()
        && !join.left().gainsFromFilters();
  }

  /** The join's output, or null if the side does not fit. */
  private @Nullable Flow tryBuilding(Side side) {
    if (!side.readAll()) {
      return null;
    }
    RuntimeException failure = side.failure();
    if (failure != null && side == left && join.right().traits().pace() != RowInput.Pace.STREAM) {
      // Streamed, the left rows before the error come before it.
      return tryBuilding(right);
    }
    if (failure != null) {
      if (side == right && !join.type().keepsUnmatched(false) && left.isEmpty()) {
        return nothing();
      }
      throw failure;
    }
    stats.record(NodeStats.Choice.BUILD_SIDE, side == left ? "left" : "right");
    if (side == left && join.keepOrder() && join.type().makesPairs()) {
      // The left input must stream to keep its order, so the right is built, but only where it
      // matches.
      inMemory.siftRight(left, right);
      Flow flow = tryBuilding(right);
      stats.record(NodeStats.Choice.BUILD_SIDE, "left");
      return flow;
    }
    return inMemory.tryJoin(side, side == left ? right : left);
  }

  /** Joins without reading ahead in the probe side, or throws. */
  private Flow streamPast(Side build, Side probe) {
    boolean fits = build.readAll();
    Resources.rethrow(build.failure());
    Flow flow = fits ? inMemory.tryJoin(build, probe) : null;
    if (flow == null) {
      throw context.execution().memory().heapIsFull(null);
    }
    stats.record(NodeStats.Choice.BUILD_SIDE, build == left ? "left" : "right");
    return flow;
  }

  private Flow spill(Side first) {
    if (!join.type().keepsUnmatched(false) && !join.left().traits().isRemote() && left.isEmpty()) {
      return nothing();
    }
    stats.record(NodeStats.Choice.BUILD_SIDE, first == left ? "left" : "right");
    stats.record(NodeStats.Choice.LAYOUT, "spilled");
    if (join.keepOrder()) {
      OrderedSpill ordered = new OrderedSpill(join, context);
      resources.add(ordered);
      return ordered.start(left, right, first);
    }
    SpilledJoin spilled = new SpilledJoin(join, context);
    resources.add(spilled);
    spilled.start(left::stream, right::stream, first);
    return new Flow(context, spilled.output());
  }

  private Flow nothing() {
    return new Flow(context, Source.atHand(() -> null, () -> {}));
  }
}
