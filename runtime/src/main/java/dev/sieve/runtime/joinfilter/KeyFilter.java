package dev.sieve.runtime.joinfilter;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.hash.KeyIndex;
import dev.sieve.runtime.hash.KeyLookup;
import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.KeyRange;
import dev.sieve.runtime.set.PrefilterGate;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows whose keys a join's build lacks.
 *
 * <p>An integer key whose table knows its range has a {@link RangeScreen} from the start. Any other
 * screen takes a pass over the build, so it is made only once the filter has seen enough rows to
 * repay that. Until then the filter looks keys up in the join's table, if there is one for them. A
 * screen goes when its memory is wanted.
 */
public final class KeyFilter implements DynamicFilter, Resource {
  /** A screen is made once a stream has had a row for every so many keys. */
  private static final int KEYS_PER_ROW_SEEN = 4;

  /** A screen of so few keys costs next to nothing to make. */
  private static final int FEW_KEYS = 1 << 12;

  /**
   * A row that is dropped beneath other operators saves more than its lookup, so a lesser share of
   * them pays.
   */
  private static final int GAIN_BENEATH_WORK = 3;

  /** Sorting this many keys for a scan takes about a quarter of a millisecond. */
  private static final int LISTED_KEYS = 1 << 10;

  private final BuildKeys keys;
  private final Placement placement;

  /** Whether more than a range or a bitmap is worth its cost. */
  private final boolean thorough;

  private final Context context;
  private final NodeStats stats;
  private final KeyHash hash = KeyHash.random();
  private final @Nullable KeyRange range;
  private final Resources memory = new Resources();
  private volatile @Nullable KeyScreen screen;
  private volatile boolean tried;
  private final Supplier<ValueSet> listed = Suppliers.memoize(this::list);
  private final Supplier<ValueSet> spanned = Suppliers.memoize(this::span);

  /** Where a filter is applied, and so what dropping a row saves. */
  public enum Placement {
    /** The join's lookup. Only a range or a bitmap is cheaper than that. */
    AT_JOIN,
    /** Also the scan's predicates, which is worth any screen that fits the first-level cache. */
    AT_SCAN,
    /** Also the work of other joins, of a grouping or of a remote source. */
    BENEATH_WORK
  }

  public KeyFilter(BuildKeys keys, Placement placement, Context context, NodeStats stats) {
    this.keys = keys;
    this.placement = placement;
    this.thorough =
        placement == Placement.BENEATH_WORK
            || (placement == Placement.AT_SCAN && keys.isInteger() && keys.size() <= FEW_KEYS);
    this.context = context;
    this.stats = stats;
    KeyIndex table = keys.table();
    this.range = table != null && keys.isInteger() ? table.range() : null;
    if (table != null && range != null) {
      if (table.bitmap() != null) {
        screen = new RangeScreen(range, table.bitmap());
      } else if (RangeScreen.suitsBitmap(range, table.size(), context.settings().prefilter())) {
        keep(KeyBitmap.bytes(range), () -> new RangeScreen(range, table.newBitmap()));
      }
    }
  }

  /** Whether it can drop rows at a cost that is worth it. */
  public boolean isUseful() {
    return thorough || range != null;
  }

  /** An exact bitmap of the only key, while there is one. */
  public @Nullable KeyBitmap bitmap() {
    return screen instanceof RangeScreen ranged ? ranged.bitmap() : null;
  }

  /** This filter for a source that is read a row at a time. It leaves batches alone. */
  public DynamicFilter onlyOnValues() {
    return new DynamicFilter() {
      @Override
      public Stage.Step newStep(List<Integer> columns, boolean mayPause) {
        return batch -> batch;
      }

      @Override
      public @Nullable Predicate<@Nullable Object> valueTest() {
        return KeyFilter.this.valueTest();
      }
    };
  }

  @Override
  public Stage.Step newStep(List<Integer> columns, boolean mayPause) {
    PrefilterSettings settings = context.settings().prefilter();
    return new FilterStep(
        columns,
        keys.passesNull(),
        mayPause
            ? new PrefilterGate(
                settings.window(),
                settings.minPrunedRatio()
                    / (placement == Placement.BENEATH_WORK ? GAIN_BENEATH_WORK : 1))
            : null,
        mayPause ? new Pausing() : strictest(),
        stats);
  }

  @Override
  public boolean rejectsAll() {
    return keys.size() == 0 && !keys.passesNull();
  }

  @Override
  public @Nullable Predicate<@Nullable Object> valueTest() {
    KeyType type = keys.types().get(0);
    if (keys.types().size() > 1
        || !(type == KeyType.Basic.INTEGER || type == KeyType.Basic.OBJECT)) {
      return null;
    }
    makeScreen();
    return value -> {
      KeyScreen current = screen;
      return value == null ? keys.passesNull() : current == null || current.mayHave(value);
    };
  }

  @Override
  public DynamicFilter.@Nullable Summary summary(int maxValues) {
    return keys.summary(maxValues, context.execution());
  }

  @Override
  public ValueSet wanted(long maxKeys) {
    boolean few = keys.size() <= LISTED_KEYS && (keys.size() <= maxKeys || range == null);
    return (few ? listed : spanned).get();
  }

  private ValueSet list() {
    DynamicFilter.Summary few = summary(LISTED_KEYS);
    return few == null || few.values() == null
        ? span()
        : ValueSet.of(few.values()).orNull(few.nulls());
  }

  private ValueSet span() {
    return range == null || !keys.describable()
        ? ValueSet.ALL
        : ValueSet.between(range.min(), range.min() + range.span() - 1).orNull(keys.passesNull());
  }

  @Override
  public synchronized void close() {
    tried = true;
    screen = null;
    memory.close();
  }

  /**
   * A test that drops all that any step has. Without a table that is the screen, made again if it
   * had to go.
   */
  private FilterStep.Tests strictest() {
    KeyScreen current = screen;
    KeyScreen.Tester tester;
    if (keys.table() != null && bitmap() == null) {
      tester = lookUp(keys.table());
    } else if (current != null) {
      tester = current.newTester();
    } else if (keys.table() != null) {
      tester = lookUp(keys.table());
    } else {
      tester = plan(keys.rows().get()).maker().get().newTester();
    }
    return (rows, prunes) -> tester;
  }

  private static KeyScreen.Tester lookUp(KeyIndex table) {
    KeyLookup lookup = table.newLookup();
    return new KeyScreen.Tester() {
      private int[] ids = new int[0];

      @Override
      public void test(Column[] columns, int[] rows, int count, byte[] passes) {
        if (ids.length < count) {
          ids = new int[count];
        }
        lookup.find(columns, rows, count, ids);
        for (int i = 0; i < count; i++) {
          passes[i] = (byte) (~ids[i] >>> 31);
        }
      }
    };
  }

  private synchronized void makeScreen() {
    if (!tried && screen == null) {
      Plan plan = plan(keys.rows().get());
      keep(plan.bytes(), plan.maker());
    }
    tried = true;
  }

  /** A screen that is yet to be made. */
  private record Plan(long bytes, Supplier<KeyScreen> maker) {}

  private Plan plan(KeyRows rows) {
    Execution execution = context.execution();
    KeyRange span =
        range != null || !keys.isInteger() ? range : RangeScreen.rangeOf(rows, execution);
    if (span == null
        || !RangeScreen.suitsBitmap(span, keys.size(), context.settings().prefilter())) {
      return new Plan(
          BloomFilter.bytes(keys.size()),
          () -> new BloomFilter(keys.types(), hash, rows, keys.size(), execution));
    }
    return new Plan(
        KeyBitmap.bytes(span),
        () -> {
          KeyBitmap bitmap = new KeyBitmap(span);
          RangeScreen.forEachRun(rows, execution, bitmap::addAll);
          return new RangeScreen(span, bitmap);
        });
  }

  private void keep(long bytes, Supplier<KeyScreen> maker) {
    AtomicBoolean dropped = new AtomicBoolean();
    Resource reserved =
        context
            .execution()
            .memory()
            .reserveOptional(
                bytes,
                () -> {
                  dropped.set(true);
                  screen = null;
                });
    tried = true;
    if (reserved != null) {
      memory.add(reserved);
      screen = maker.get();
      if (dropped.get()) {
        screen = null;
      }
      stats.add(NodeStats.Counter.PREFILTERS_BUILT, 1);
    }
  }

  /** The best test that one stream has at each moment. */
  private final class Pausing implements FilterStep.Tests {
    private final KeyScreen.@Nullable Tester fallback =
        thorough && keys.table() != null
            ? lookUp(keys.table())
            : range == null ? null : new RangeScreen(range, null).newTester();
    private @Nullable KeyScreen current;
    private KeyScreen.@Nullable Tester tester = fallback;

    @Override
    public KeyScreen.@Nullable Tester best(long rows, boolean prunes) {
      boolean repays = keys.size() <= FEW_KEYS || rows * KEYS_PER_ROW_SEEN >= keys.size();
      if (thorough && !tried && repays && (prunes || keys.table() == null)) {
        makeScreen();
      }
      KeyScreen latest = screen;
      if (latest != current) {
        current = latest;
        tester = latest == null ? fallback : latest.newTester();
      }
      return tester;
    }
  }
}
