package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.pipeline.NodeStats;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Counts the probe rows, and those whose key the build has. */
final class HitRate {
  private HitRate() {}

  static void count(NodeStats stats, byte[] found, int count) {
    if (stats.enabled()) {
      stats.add(NodeStats.Counter.PROBE_ROWS, count);
      stats.add(NodeStats.Counter.PROBE_HITS, IntStream.range(0, count).map(i -> found[i]).sum());
    }
  }

  static void count(NodeStats stats, int[] ids, int count) {
    if (stats.enabled()) {
      stats.add(NodeStats.Counter.PROBE_ROWS, count);
      stats.add(
          NodeStats.Counter.PROBE_HITS, Arrays.stream(ids, 0, count).filter(id -> id >= 0).count());
    }
  }
}
