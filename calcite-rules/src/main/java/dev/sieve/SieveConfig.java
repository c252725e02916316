package dev.sieve;

import dev.sieve.runtime.PrefilterSettings;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.set.Strategy;
import java.util.Locale;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Sieve's settings. */
public final class SieveConfig {
  private final Properties properties;

  private SieveConfig(Properties properties) {
    this.properties = properties;
  }

  /** The settings that system properties give. */
  public static SieveConfig defaults() {
    return of(new Properties());
  }

  /** The {@code sieve.*} entries of some properties, over system properties. */
  public static SieveConfig of(Properties properties) {
    return new SieveConfig(properties);
  }

  public boolean enabled() {
    return Boolean.parseBoolean(get("sieve.enabled", "true"));
  }

  /** Whether Sieve runs IN lists. */
  public boolean lists() {
    return Boolean.parseBoolean(get("sieve.lists", "true"));
  }

  /** Whether Sieve runs joins and sub-queries. */
  public boolean joins() {
    return Boolean.parseBoolean(get("sieve.joins", "true"));
  }

  /** The strategy for every set that it admits, or null to have each one chosen. */
  public @Nullable Strategy strategy() {
    String name = get("sieve.strategy", "AUTO").toUpperCase(Locale.ROOT);
    return name.equals("AUTO") ? null : Strategy.valueOf(name);
  }

  /** What running operators read. */
  public Settings settings() {
    PrefilterSettings prefilter = PrefilterSettings.DEFAULT;
    return new Settings(
        Integer.parseInt(get("sieve.batchSize", "1024")),
        Integer.parseInt(get("sieve.threads", "1")),
        Settings.FOLLOW_HEAP,
        new PrefilterSettings(
            Boolean.parseBoolean(get("sieve.prefilter", "true")),
            prefilter.maxSpan(),
            prefilter.minPrunedRatio(),
            prefilter.window()));
  }

  private String get(String name, String fallback) {
    return properties.getProperty(name, System.getProperty(name, fallback));
  }
}
