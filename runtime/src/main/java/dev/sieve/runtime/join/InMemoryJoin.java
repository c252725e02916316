package dev.sieve.runtime.join;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.hash.KeyIndex;
import dev.sieve.runtime.join.probe.KeyBuild;
import dev.sieve.runtime.join.probe.Probes;
import dev.sieve.runtime.join.probe.RowBuild;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Source;
import org.jspecify.annotations.Nullable;

/** Indexes a side that has been read to its end, and streams the other side past it. */
final class InMemoryJoin {
  private final HashJoinOperator join;
  private final Context context;
  private final NodeStats stats;
  private final Probes probes;
  private final boolean whole;

  /** {@code whole} says that the sides are the join's inputs, and not partitions of them. */
  InMemoryJoin(HashJoinOperator join, Context context, boolean whole) {
    this.join = join;
    this.context = context;
    this.stats = context.execution().stats(join.nodeId());
    this.probes = join.newProbes(context);
    this.whole = whole;
  }

  Probes probes() {
    return probes;
  }

  /** The join's output, or null if the build's table does not fit. */
  @Nullable Flow tryJoin(Side build, Side probe) {
    Resources held = new Resources();
    try {
      KeyBuild keys = build.kept().keys();
      Flow flow = keys == null ? joinRows(build, probe, held) : joinKeys(keys, probe, held);
      if (flow == null) {
        held.close();
        return null;
      }
      return flow.holding(held);
    } catch (Throwable e) {
      // The probe's threads must stop before the build goes.
      Resources.closeAfter(e, probe);
      Resources.closeAfter(e, held);
      throw e;
    }
  }

  /**
   * Has the right side keep only the rows that could match a left row, if the left's table fits.
   */
  void siftRight(Side left, Side right) {
    try (RowBuild rows =
            new RowBuild(left.kept().rows(), join.keys(), true, context, left.kept().holder());
        BuildFilters filters = new BuildFilters(join, right, context)) {
      if (!right.isDone() && rows.fill(left.claim())) {
        filters.publish(rows, false);
        right.restart(
            flow -> rows.isEmpty() ? nothing().holding(flow) : flow.then(probes.sift(rows)));
        if (!right.readAll()) {
          // The rest is on its way through the table, so it goes to disk before the table does.
          right.buffer();
        }
      }
    }
  }

  /** Adds a build to the join's figures. */
  void report(RowBuild rows) {
    report(rows.rows().size(), rows.bytes(), rows.table().index(), rows.table().partitions());
  }

  private Flow joinKeys(KeyBuild keys, Side left, Resources held) {
    KeyIndex table = keys.table().finish();
    report(keys.rows(), keys.table().bytes(), table, 0);
    if (keys.rejectsEveryRow()) {
      left.close();
      return nothing();
    }
    BuildFilters filters = new BuildFilters(join, left, context);
    held.add(filters);
    if (whole) {
      filters.publish(keys);
    }
    return probes.ofKeys(
        keys,
        () -> table.bitmap() != null && filters.hasIntegerKey() ? table.bitmap() : filters.bitmap(),
        filters.applyTo(left.stream()));
  }

  private @Nullable Flow joinRows(Side build, Side probe, Resources held) {
    RowBuild rows =
        new RowBuild(
            build.kept().rows(), join.keys(), build.isLeft(), context, build.kept().holder());
    held.add(rows);
    if (!rows.fill(build.claim()) || !rows.addSearch(join.residual(), build.claim())) {
      return null;
    }
    report(rows);
    if (rows.isEmpty() && !join.type().keepsUnmatched(probe.isLeft())) {
      probe.close();
      return probes.ofRows(rows, nothing());
    }
    BuildFilters filters = new BuildFilters(join, probe, context);
    held.add(filters);
    if (whole) {
      filters.publish(rows, filters.sparesWork() && settlesNulls(rows, probe));
    }
    return probes.ofRows(rows, filters.applyTo(probe.stream()));
  }

  /**
   * Under NOT IN, a left row whose key is NULL needs any one row of the right. If that is remote,
   * this fetches some, and the rest can be filtered.
   */
  private boolean settlesNulls(RowBuild rows, Side probe) {
    if (!rows.isLeft()
        || !join.needsOnlyKeys()
        || join.keys().isEmpty()
        || !rows.matchesAnything(0)
        || probe.isOpen()
        || probe.input().traits().location() != InputTraits.Location.REOPENABLE) {
      return false;
    }
    probe.setClaim(Claim.OVERDRAW);
    probe.step();
    probe.disconnect();
    return true;
  }

  private void report(long rows, long bytes, KeyIndex table, int partitions) {
    stats.add(NodeStats.Counter.BUILD_ROWS, rows);
    stats.add(NodeStats.Counter.BUILD_BYTES, bytes);
    stats.add(NodeStats.Counter.PARTITIONS, partitions);
    stats.record(NodeStats.Choice.STRATEGY, table.strategy());
    if (whole) {
      stats.record(NodeStats.Choice.LAYOUT, partitions > 0 ? "partitioned" : "shared");
    }
  }

  private Flow nothing() {
    return new Flow(context, Source.atHand(() -> null, () -> {}));
  }
}
