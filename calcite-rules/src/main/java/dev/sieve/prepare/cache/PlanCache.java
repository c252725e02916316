package dev.sieve.prepare.cache;

import com.google.common.collect.Maps;
import dev.sieve.SieveConfig;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.materialize.MaterializationService;
import org.apache.calcite.sql.parser.SqlParserImplFactory;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way into the compiled plans of the JVM.
 *
 * <p>A plan is used again only where planning would make the same: for the same text and settings,
 * when each name that planning looked for gets the same {@link CatalogAnswers answer}, and while no
 * code of the host's has a say in planning.
 *
 * @param <P> a compiled plan, which any number of threads may run
 */
public final class PlanCache<P> {
  /** What a plan's class, its operators and its columns' descriptions take, with room to spare. */
  private static final long PLAN_BYTES = 32 << 10;

  private static final long NODE_BYTES = 2 << 10;
  private static final long ANSWER_BYTES = 256;

  /** Long text is a list or a VALUES, whose items a plan holds boxed and in a set. */
  private static final long CHARACTER_BYTES = 16;

  /** Connections that differ in the cache's size differ in their settings, and share no plan. */
  private static final Map<Long, PlanIndex> INDEXES = new ConcurrentHashMap<>();

  private static final LongAdder HITS = new LongAdder();
  private static final LongAdder MISSES = new LongAdder();

  private final Class<P> type;
  private final @Nullable PlanIndex index;
  private final String settings;
  private final Properties properties;
  private final Set<PlanIndex.Entry> own = ConcurrentHashMap.newKeySet();

  /** For a connection with these settings and properties. The host may yet change the latter. */
  public PlanCache(Class<P> type, SieveConfig config, Properties properties) {
    this.type = type;
    this.index =
        config.enabled() && config.planCache() > 0
            ? INDEXES.computeIfAbsent(config.planCache(), PlanIndex::new)
            : null;
    this.settings = config.toString();
    this.properties = properties;
  }

  /** The figures of all connections. A miss is a query that was looked for, and then planned. */
  public record Figures(long hits, long misses, int plans, long bytes) {}

  public static Figures figures() {
    return new Figures(
        HITS.sum(),
        MISSES.sum(),
        INDEXES.values().stream().mapToInt(PlanIndex::size).sum(),
        INDEXES.values().stream().mapToLong(PlanIndex::bytes).sum());
  }

  private record Key(
      String sql,
      boolean estimating,
      String settings,
      Map<String, String> properties,
      List<String> defaultSchema,
      String timeZone) {}

  /**
   * Starts to look for a query's plan. It is null if the cache is off, or if the host has a say in
   * how this query is planned.
   *
   * @param estimating whether the plan must have the estimates that a listener is shown
   */
  public @Nullable Search search(CalcitePrepare.Context context, String sql, boolean estimating) {
    if (index == null || HostHooks.any() || hasHostParser(context) || hasViews(context)) {
      return null;
    }
    Key key =
        new Key(
            sql,
            estimating,
            settings,
            Maps.toMap(properties.stringPropertyNames(), properties::getProperty),
            context.getDefaultSchemaPath(),
            TimeZone.getDefault().getID());
    return new Search(index, key, context);
  }

  /**
   * Lets go of the plans that this connection made. Others may use them until they are collected.
   */
  public void close() {
    own.clear();
  }

  private static boolean hasHostParser(CalcitePrepare.Context context) {
    SqlParserImplFactory parser = context.config().parserFactory(SqlParserImplFactory.class, null);
    return parser != null && !parser.getClass().getName().startsWith("org.apache.calcite.");
  }

  /** Materialised views come and go without any name changing its meaning. */
  private static boolean hasViews(CalcitePrepare.Context context) {
    return context.config().materializationsEnabled()
        && !MaterializationService.instance().query(context.getRootSchema()).isEmpty();
  }

  /** The look-up of one query. */
  public final class Search {
    private final PlanIndex plans;
    private final Key key;
    private final CalcitePrepare.Context context;
    private final JavaTypeFactory types;

    /** Calcite's own type factories differ only in their type systems. */
    private final Object typing;

    private Search(PlanIndex plans, Key key, CalcitePrepare.Context context) {
      this.plans = plans;
      this.key = key;
      this.context = context;
      this.types = context.getTypeFactory();
      this.typing = types.getClass() == JavaTypeFactoryImpl.class ? types.getTypeSystem() : types;
    }

    public @Nullable P find() {
      for (PlanIndex.Entry entry : plans.plansOf(key, own)) {
        if (entry.typing == typing && entry.answers.holdIn(context.getRootSchema(), types)) {
          plans.markUsed(entry);
          HITS.increment();
          return type.cast(entry.plan);
        }
      }
      MISSES.increment();
      return null;
    }

    /** Keeps a plan of so many nodes, if the schemas have not changed while it was made. */
    public void keep(P plan, int nodes, CatalogAnswers answers) {
      if (answers.isProvable() && answers.holdIn(context.getRootSchema(), types)) {
        long size =
            PLAN_BYTES
                + NODE_BYTES * nodes
                + ANSWER_BYTES * answers.size()
                + CHARACTER_BYTES * (key.sql().length() + answers.viewCharacters());
        plans.add(key, plan, typing, answers, own, size);
      }
    }
  }
}
