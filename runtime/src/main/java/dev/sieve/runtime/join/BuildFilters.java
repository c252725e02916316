package dev.sieve.runtime.join;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.hash.KeyIndex;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.join.probe.JoinKey;
import dev.sieve.runtime.join.probe.KeyBuild;
import dev.sieve.runtime.join.probe.NullMode;
import dev.sieve.runtime.join.probe.RowBuild;
import dev.sieve.runtime.joinfilter.BuildKeys;
import dev.sieve.runtime.joinfilter.KeyFilter;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueTest;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a build's keys as filters on the scans of the probe side, for as long as the probe
 * runs.
 *
 * <p>A filter that spares other operators their work, or a source its rows, is always published.
 * One that spares only this join its lookups is published to a columnar scan. Over rows, whose
 * fields have all been read by then, the join applies it itself.
 */
final class BuildFilters implements Resource {
  private final HashJoinOperator join;
  private final Side probe;
  private final Context context;
  private final Resources resources = new Resources();
  private @Nullable KeyFilter onlyKey;
  private @Nullable KeyFilter local;

  BuildFilters(HashJoinOperator join, Side probe, Context context) {
    this.join = join;
    this.probe = probe;
    this.context = context;
  }

  void publish(KeyBuild build) {
    KeyIndex table = build.table().finish();
    publish(build::keyRows, table.size(), table, k -> build.hasNull());
    if (onlyKey == null && hasIntegerKey() && context.settings().prefilter().enabled()) {
      // Where no row may be dropped, the bitmap still stands in for the table.
      onlyKey = newFilter(List.of(0), build::keyRows, table.size(), table, null);
    }
  }

  /** {@code nullsSettled} says that the build's NULLs need no more probe rows. */
  void publish(RowBuild build, boolean nullsSettled) {
    KeyRows rows =
        new KeyRows(
            JoinKey.pick(build.rows().columns(), JoinKey.columns(join.keys(), build.isLeft())),
            null,
            build.rows().size());
    publish(
        () -> rows,
        rows.size(),
        build.table().index(),
        k -> !nullsSettled && build.matchesAnything(k));
    if (nullsSettled) {
      // The join's own filter would also drop the rows that have settled them.
      local = null;
    }
  }

  /** Whether a filter would reach a place where it spares more than this join's lookups. */
  boolean sparesWork() {
    return probe.input().filters().stream()
        .anyMatch(channel -> placement(channel) == KeyFilter.Placement.BENEATH_WORK);
  }

  boolean hasIntegerKey() {
    return join.keys().size() == 1 && join.keys().get(0).type() == KeyType.Basic.INTEGER;
  }

  /** An exact bitmap of the only key, while there is one. */
  @Nullable KeyBitmap bitmap() {
    return onlyKey == null ? null : onlyKey.bitmap();
  }

  /** Adds the filter that no scan applies, if there is one. */
  Flow applyTo(Flow flow) {
    KeyFilter filter = local;
    if (filter == null) {
      return flow;
    }
    int key = join.keys().get(0).column(probe.isLeft());
    return flow.then(
        Stage.of(() -> filter.newStep(List.of(key), true))
            .orIn(
                loop -> {
                  Predicate<@Nullable Object> test = filter.valueTest();
                  if (test != null) {
                    loop.keep(new ValueTest(key, test));
                  }
                }));
  }

  @Override
  public void close() {
    resources.close();
  }

  private void publish(
      Supplier<KeyRows> rows, int size, KeyIndex table, IntPredicate matchesAnything) {
    if (!context.settings().prefilter().enabled() || join.type().keepsUnmatched(probe.isLeft())) {
      return;
    }
    List<JoinInput.Channel> channels = probe.input().filters();
    if (join.keys().size() == 1) {
      JoinInput.Channel only = channels.isEmpty() ? null : channels.get(0);
      if (!matchesAnything.test(0)) {
        publishOnlyKey(newFilter(List.of(0), rows, table.size(), table, only), only);
      }
      return;
    }
    for (JoinInput.Channel channel : channels) {
      boolean single = channel.keys().size() == 1;
      if (channel.channel().sparesWork()
          && (single ? !matchesAnything.test(channel.keys().get(0)) : !join.hasNullAwareKey())) {
        KeyFilter filter =
            newFilter(
                channel.keys(), rows, single ? size : table.size(), single ? null : table, channel);
        resources.add(context.execution().publish(channel.channel(), filter));
      }
    }
  }

  private void publishOnlyKey(KeyFilter filter, JoinInput.@Nullable Channel channel) {
    onlyKey = filter;
    FilterChannel route =
        channel != null && channel.channel().isRouted() ? channel.channel() : null;
    if (route != null && placement(channel) != KeyFilter.Placement.AT_JOIN && filter.isUseful()) {
      resources.add(context.execution().publish(route, filter));
      return;
    }
    local = filter.isUseful() ? filter : null;
    if (route != null && context.prompt()) {
      resources.add(context.execution().publish(route, filter.onlyOnValues()));
    }
  }

  private KeyFilter newFilter(
      List<Integer> places,
      Supplier<KeyRows> rows,
      int size,
      @Nullable KeyIndex table,
      JoinInput.@Nullable Channel channel) {
    List<KeyType> types = places.stream().map(k -> join.keys().get(k).type()).toList();
    boolean passesNull =
        places.size() == 1 && join.keys().get(places.get(0)).nulls() != NullMode.STRICT;
    Supplier<KeyRows> picked =
        () -> {
          KeyRows all = rows.get();
          return new KeyRows(JoinKey.pick(all.columns(), Ints.toArray(places)), null, all.size());
        };
    BuildKeys keys =
        new BuildKeys(
            types, passesNull, picked, size, table, channel != null && channel.describable());
    KeyFilter filter =
        new KeyFilter(keys, placement(channel), context, context.execution().stats(join.nodeId()));
    resources.add(filter);
    return filter;
  }

  private KeyFilter.Placement placement(JoinInput.@Nullable Channel channel) {
    if (channel == null || !channel.channel().isRouted()) {
      return KeyFilter.Placement.AT_JOIN;
    }
    if (channel.channel().sparesWork()) {
      return KeyFilter.Placement.BENEATH_WORK;
    }
    return probe.input().traits().columnar()
        ? KeyFilter.Placement.AT_SCAN
        : KeyFilter.Placement.AT_JOIN;
  }
}
