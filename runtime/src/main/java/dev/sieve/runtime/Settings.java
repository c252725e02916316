package dev.sieve.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import org.apiguardian.api.API;

/**
 * The settings that running operators read.
 *
 * @param batchSize the most rows in a batch
 * @param threads how many threads may work on a columnar input
 * @param memoryLimit the bytes that a query may hold, or {@link #FOLLOW_HEAP}
 * @param prefilter when a join builds a prefilter, and when a probe keeps using it
 * @param onlyIdleCores whether a query takes threads only when it is large and cores are idle
 */
@API(status = API.Status.STABLE)
public record Settings(
    int batchSize,
    int threads,
    long memoryLimit,
    PrefilterSettings prefilter,
    SpillSettings spill,
    boolean onlyIdleCores) {
  /** The memory limit that leaves a query to the budget that all queries share. */
  public static final long FOLLOW_HEAP = Long.MAX_VALUE;

  /** The largest batch size. */
  public static final int MAX_BATCH_SIZE = 8192;

  /**
   * Filters leave few of a batch's rows. Against 1,024, this takes a fifth off the snowflakes of
   * {@code sieve bench}.
   */
  private static final int DEFAULT_BATCH_SIZE = 4096;

  public static final Settings DEFAULT =
      new Settings(
          DEFAULT_BATCH_SIZE,
          Runtime.getRuntime().availableProcessors(),
          FOLLOW_HEAP,
          PrefilterSettings.DEFAULT,
          SpillSettings.DEFAULT,
          true);

  /** Settings under which a query takes its threads whatever else runs. */
  public Settings(
      int batchSize,
      int threads,
      long memoryLimit,
      PrefilterSettings prefilter,
      SpillSettings spill) {
    this(batchSize, threads, memoryLimit, prefilter, spill, false);
  }

  /** Settings under which nothing spills. */
  public Settings(int batchSize, int threads, long memoryLimit, PrefilterSettings prefilter) {
    this(batchSize, threads, memoryLimit, prefilter, SpillSettings.OFF);
  }

  public Settings {
    checkArgument(batchSize >= 1 && batchSize <= MAX_BATCH_SIZE, "batch size %s", batchSize);
    checkArgument(threads >= 1, "threads %s", threads);
    checkArgument(memoryLimit >= 0, "memory limit %s", memoryLimit);
  }
}
