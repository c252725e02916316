package dev.sieve.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The distinct keys of a build, each with its id, and their prefilter. Filled once, then shared.
 */
final class KeyIndex implements Resource {
  /** A screen that turns away fewer of the rows costs more than it saves. */
  private static final double MIN_SCREENED = 0.35;

  private static final double MIN_SCREENED_IF_SMALL = 0.65;

  private final List<JoinKey> keys;
  private final boolean buildIsLeft;
  private final Context context;
  private final NodeStats stats;
  private final MemoryBudget.Reservation memory;
  private final Resources resources = new Resources();
  private final KeyBatch members;
  private KeyTable.@Nullable Builder builder;
  private @Nullable KeyTable table;
  private @Nullable Prefilter prefilter;

  KeyIndex(
      List<JoinKey> keys,
      boolean buildIsLeft,
      TableDemand demand,
      Context context,
      NodeStats stats) {
    this.keys = keys;
    this.buildIsLeft = buildIsLeft;
    this.context = context;
    this.stats = stats;
    MemoryBudget budget = context.execution().memory();
    this.memory = budget.reserve();
    resources.add(memory);
    this.members = new KeyBatch(keys, buildIsLeft, true);
    this.builder =
        keys.size() == 1 && members.keys[0] instanceof LongVector
            ? new LongTableBuilder(KeyHash.random(), demand, budget, memory)
            : new GeneralTable(KeyHash.random(), demand, members.keys, budget, memory);
  }

  /**
   * Shows the table rows that will be added later. Returns whether it has use for the next ones.
   */
  boolean survey(Column[] columns, int[] rows, int count) {
    if (!(builder instanceof LongTableBuilder longs)) {
      return false;
    }
    members.read(columns, rows, count);
    return longs.survey(members);
  }

  /**
   * Inserts the keys of some rows, and writes their ids.
   *
   * @return how many rows got {@link KeyTable#ABSENT}, for a NULL that matches nothing
   */
  int add(Column[] columns, int[] rows, int count, int[] ids) {
    members.read(columns, rows, count);
    if (members.liveCount < count) {
      Arrays.fill(ids, 0, count, KeyTable.ABSENT);
    }
    requireNonNull(builder).insert(members, ids);
    return count - members.liveCount;
  }

  /** Ends the filling. */
  void finish() {
    KeyTable.Builder filled = requireNonNull(builder);
    builder = null;
    if (filled instanceof LongTableBuilder longs && keys.get(0).type() == KeyType.Basic.INTEGER) {
      buildPrefilter(longs);
    }
    table = filled.finish();
    if (prefilter != null && table instanceof DirectTable direct) {
      prefilter.shareBitmap(direct);
    }
    stats.add(NodeStats.Counter.BUILD_BYTES, memory.bytes());
  }

  long bytes() {
    return memory.bytes();
  }

  KeyTable table() {
    return requireNonNull(table);
  }

  /** Starts the lookups of one stream. */
  KeyLookup newLookup() {
    boolean probeIsLeft = !buildIsLeft;
    boolean byDictionary = keys.size() == 1 && keys.get(0).nulls() == NullMode.STRICT;
    PrefilterSettings settings = context.settings().prefilter();
    KeyBatch probe = new KeyBatch(keys, probeIsLeft, false);
    boolean hasBitmap = prefilter != null && prefilter.bitmap() != null;
    if (settings.enabled() && !hasBitmap) {
      double ratio = table().size() <= Slots.SMALL ? MIN_SCREENED_IF_SMALL : MIN_SCREENED;
      probe.screenGate = new PrefilterGate(settings.window(), ratio, NodeStats.OFF);
    }
    return new KeyLookup(
        table(),
        probe,
        byDictionary ? keys.get(0).column(probeIsLeft) : KeyLookup.NO_COLUMN,
        table instanceof HashedTable && hasBitmap ? prefilter : null,
        newGate(),
        stats);
  }

  /** Has the scan beneath a flow apply the prefilter, if it can, in place of the lookups. */
  void movePrefilterToScan(Flow probe, int column) {
    Prefilter moved = prefilter;
    boolean nullSafe = keys.get(0).nulls() == NullMode.NULL_SAFE;
    if (moved != null
        && probe.filterAtScan(
            column,
            origin ->
                Stage.of(() -> new ScanPrefilter(moved, newGate(), stats, origin, nullSafe)))) {
      moved.markAtScan();
    }
  }

  @Override
  public void close() {
    builder = null;
    table = null;
    resources.close();
  }

  private PrefilterGate newGate() {
    PrefilterSettings settings = context.settings().prefilter();
    return new PrefilterGate(settings.window(), settings.minPrunedRatio(), stats);
  }

  private void buildPrefilter(LongTableBuilder longs) {
    PrefilterSettings settings = context.settings().prefilter();
    KeyRange range = longs.range();
    if (!settings.enabled() || range == null) {
      return;
    }
    prefilter = new Prefilter(range);
    if (!longs.isDense() && range.span() <= settings.maxSpan()) {
      Resource bitmap = prefilter.addBitmap(longs, context.execution().memory());
      if (bitmap != null) {
        resources.add(bitmap);
        stats.add(NodeStats.Counter.PREFILTERS_BUILT, 1);
      }
    }
  }
}
