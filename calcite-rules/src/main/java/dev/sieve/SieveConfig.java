package dev.sieve;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.set.Strategy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * Sieve's settings. They are immutable, and are checked when they are made.
 *
 * <p>Names and values are case-insensitive, as Calcite's own properties are. The methods that make
 * settings throw an {@link IllegalArgumentException} that names an unknown {@code sieve.*} property
 * or a bad value, and says what is allowed.
 */
@API(status = API.Status.STABLE)
public final class SieveConfig {
  private static final String PREFIX = "sieve.";
  private static final int MAX_THREADS = 256;
  private static final int MAX_PREFILTER_SPAN = 1 << 30;

  private static final Setting<Boolean> ENABLED = Setting.toggle("sieve.enabled");
  private static final Setting<Boolean> LISTS = Setting.toggle("sieve.lists");
  private static final Setting<Boolean> JOINS = Setting.toggle("sieve.joins");
  private static final Setting<Boolean> JOIN_ORDER = Setting.toggle("sieve.joinOrder");
  private static final Setting<Boolean> AGGREGATES = Setting.toggle("sieve.aggregates");
  private static final Setting<Boolean> PREFILTER = Setting.toggle("sieve.prefilter");
  private static final Setting<Long> MEMORY_LIMIT =
      Setting.size("sieve.memoryLimit", Settings.FOLLOW_HEAP, false);
  private static final Setting<Path> SPILL_DIRECTORY =
      Setting.directory("sieve.spillDirectory", SpillSettings.DEFAULT.directory());
  private static final Setting<Long> SPILL_LIMIT =
      Setting.size("sieve.spillLimit", SpillSettings.FOLLOW_DISK, true);
  private static final Setting<Optional<Integer>> THREADS =
      Setting.integerOrAuto("sieve.threads", MAX_THREADS);
  private static final Setting<Integer> BATCH_SIZE =
      Setting.integer("sieve.batchSize", Settings.DEFAULT.batchSize(), Settings.MAX_BATCH_SIZE);
  private static final Setting<Optional<Strategy>> STRATEGY =
      Setting.choice("sieve.strategy", Strategy.class);
  private static final Setting<Integer> PREFILTER_SPAN =
      Setting.integer(
          "sieve.prefilter.maxSpan", PrefilterSettings.DEFAULT.maxSpan(), MAX_PREFILTER_SPAN);
  private static final Setting<Double> PREFILTER_RATIO =
      Setting.ratio("sieve.prefilter.minPrunedRatio", PrefilterSettings.DEFAULT.minPrunedRatio());
  private static final Setting<Integer> PREFILTER_WINDOW =
      Setting.integer(
          "sieve.prefilter.window", PrefilterSettings.DEFAULT.window(), Integer.MAX_VALUE);

  private static final Setting<Integer> REMOTE_LIST_LIMIT =
      Setting.integer("sieve.remoteListLimit", 0, 0, Integer.MAX_VALUE);
  private static final Setting<Integer> REMOTE_PARAMETER_LIMIT =
      Setting.integer("sieve.remoteParameterLimit", 0, 0, Integer.MAX_VALUE);
  private static final Setting<Integer> REMOTE_SQL_LIMIT =
      Setting.integer("sieve.remoteSqlLimit", 0, 0, Integer.MAX_VALUE);
  private static final Setting<Integer> REMOTE_KEY_LIMIT =
      Setting.integer("sieve.remoteKeyLimit", 10_000, 0, Integer.MAX_VALUE);

  private static final Setting<Long> PLAN_CACHE =
      Setting.size(
          "sieve.planCache", Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32), true);

  static final ImmutableList<Setting<?>> ALL =
      ImmutableList.of(
          ENABLED,
          LISTS,
          JOINS,
          JOIN_ORDER,
          AGGREGATES,
          PREFILTER,
          MEMORY_LIMIT,
          SPILL_DIRECTORY,
          SPILL_LIMIT,
          THREADS,
          PLAN_CACHE,
          BATCH_SIZE,
          STRATEGY,
          PREFILTER_SPAN,
          PREFILTER_RATIO,
          PREFILTER_WINDOW,
          REMOTE_LIST_LIMIT,
          REMOTE_PARAMETER_LIMIT,
          REMOTE_SQL_LIMIT,
          REMOTE_KEY_LIMIT);

  /** The values that were given, by the proper spelling of their names. */
  private final ImmutableMap<String, String> given;

  private final boolean enabled;
  private final boolean lists;
  private final boolean joins;
  private final boolean joinOrder;
  private final boolean aggregates;
  private final @Nullable Strategy strategy;
  private final int remoteListLimit;
  private final int remoteParameterLimit;
  private final int remoteSqlLimit;
  private final int remoteKeyLimit;
  private final long planCache;
  private final Settings settings;

  private SieveConfig(Map<String, String> given) {
    this.given = ImmutableMap.copyOf(given);
    this.enabled = ENABLED.from(given);
    this.lists = LISTS.from(given);
    this.joins = JOINS.from(given);
    this.joinOrder = JOIN_ORDER.from(given);
    this.aggregates = AGGREGATES.from(given);
    this.strategy = STRATEGY.from(given).orElse(null);
    this.remoteListLimit = REMOTE_LIST_LIMIT.from(given);
    this.remoteParameterLimit = REMOTE_PARAMETER_LIMIT.from(given);
    this.remoteSqlLimit = REMOTE_SQL_LIMIT.from(given);
    this.remoteKeyLimit = REMOTE_KEY_LIMIT.from(given);
    this.planCache = PLAN_CACHE.from(given);
    this.settings =
        new Settings(
            BATCH_SIZE.from(given),
            THREADS.from(given).orElse(Settings.DEFAULT.threads()),
            MEMORY_LIMIT.from(given),
            new PrefilterSettings(
                PREFILTER.from(given),
                PREFILTER_SPAN.from(given),
                PREFILTER_RATIO.from(given),
                PREFILTER_WINDOW.from(given)),
            new SpillSettings(SPILL_DIRECTORY.from(given), SPILL_LIMIT.from(given)),
            THREADS.from(given).isEmpty());
  }

  /** The settings that system properties give. */
  public static SieveConfig defaults() {
    return of();
  }

  /** The {@code sieve.*} entries of some properties, each over those before and the system's. */
  public static SieveConfig of(Properties... layers) {
    Map<String, String> given = read(System.getProperties(), "system property");
    for (Properties layer : layers) {
      given.putAll(read(layer, "property"));
    }
    return new SieveConfig(given);
  }

  /** These settings, with one changed, as in {@code with("sieve.memoryLimit", "64m")}. */
  public SieveConfig with(String name, Object value) {
    Map<String, String> changed = new TreeMap<>(given);
    changed.put(properName(name, "property"), value.toString());
    return new SieveConfig(changed);
  }

  public boolean enabled() {
    return enabled;
  }

  /** Whether Sieve runs IN lists. */
  public boolean lists() {
    return lists;
  }

  /** Whether Sieve runs joins and sub-queries. */
  public boolean joins() {
    return joins;
  }

  /** Whether Sieve orders joins. If not, Calcite's planner does. */
  public boolean joinOrder() {
    return joins && joinOrder;
  }

  /** Whether Sieve runs groupings, set operations and top-N sorts. */
  public boolean aggregates() {
    return aggregates;
  }

  /** The strategy for every set that it admits, or null to have each one chosen. */
  @API(status = API.Status.INTERNAL)
  public @Nullable Strategy strategy() {
    return strategy;
  }

  /** The most items in one list that is sent to a database, or 0 for its dialect's limit. */
  public int remoteListLimit() {
    return remoteListLimit;
  }

  /** The most bound values in a remote statement, or 0 for its dialect's limit. */
  public int remoteParameterLimit() {
    return remoteParameterLimit;
  }

  /** The most characters in a remote statement, or 0 for its dialect's limit. */
  public int remoteSqlLimit() {
    return remoteSqlLimit;
  }

  /** The most join keys that are sent to a database as a set. With 0, none are sent. */
  public int remoteKeyLimit() {
    return remoteKeyLimit;
  }

  /** The most bytes that cached plans may take. With 0, every statement is planned. */
  public long planCache() {
    return planCache;
  }

  /** What running operators read. */
  public Settings settings() {
    return settings;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SieveConfig config && values().equals(config.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  /** Every setting, as it would stand in a URL. */
  @Override
  public String toString() {
    return ALL.stream()
        .map(setting -> setting.name() + "=" + text(setting))
        .collect(Collectors.joining(";"));
  }

  String text(Setting<?> setting) {
    return given.getOrDefault(setting.name(), setting.byDefault());
  }

  private List<?> values() {
    return ALL.stream().map(setting -> setting.from(given)).toList();
  }

  private static Map<String, String> read(Properties properties, String kind) {
    Map<Object, Object> entries = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> entries.put(key, properties.getProperty(key)));
    // The names above take in defaults, but pass over values such as Boolean.FALSE.
    entries.putAll(properties);
    Map<String, String> given = new TreeMap<>();
    entries.forEach(
        (key, value) -> {
          String name = key.toString();
          if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
            String other = given.put(properName(name, kind), value.toString());
            checkArgument(
                other == null || other.equalsIgnoreCase(value.toString()),
                "%s is given twice in different spellings, as '%s' and as '%s'",
                properName(name, kind),
                other,
                value);
          }
        });
    return given;
  }

  private static String properName(String name, String kind) {
    List<String> names = ALL.stream().map(Setting::name).toList();
    return names.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Unknown " + kind + " " + name + ". Allowed: " + String.join(", ", names)));
  }
}
