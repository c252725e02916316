package dev.sieve.runtime.pipeline;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** What one node of a plan did in one execution. Operators add to it once per batch at most. */
public final class NodeStats {
  /** Stands in when no one asks for figures. */
  public static final NodeStats OFF = new NodeStats();

  /** A figure that adds up over threads and over the re-executions of a correlated input. */
  public enum Counter {
    /** Rows taken from all inputs. For a scan, those that it read, before any join's prefilter. */
    ROWS_IN,
    ROWS_OUT,
    /** Time spent in the node and its inputs. */
    NANOS,
    BUILD_ROWS,
    BUILD_BYTES,
    PROBE_ROWS,
    PROBE_HITS,
    PREFILTERS_BUILT,
    ROWS_PRUNED,
    /** The partitions into which a build or a grouping was split, at all levels. */
    PARTITIONS,
    BYTES_SPILLED,
    /** What a scan's conditions ruled out: files, row groups, and the rows of groups and pages. */
    FILES_SKIPPED,
    GROUPS_SKIPPED,
    ROWS_SKIPPED,
    /** The rows that a remote database sent. */
    ROWS_PULLED
  }

  /** A choice made at run time. The latest one stands. */
  public enum Choice {
    STRATEGY,
    BUILD_SIDE,
    /** How a table was laid out: {@code shared}, {@code partitioned} or {@code spilled}. */
    LAYOUT,
    /** The statement that was sent to a remote database, shortened. */
    REMOTE_SQL
  }

  private final AtomicLongArray counters = new AtomicLongArray(Counter.values().length);
  private final Map<Choice, String> choices = new ConcurrentHashMap<>();

  NodeStats() {}

  /** Whether anyone reads the figures, and so whether working one out is worth its cost. */
  public boolean enabled() {
    return this != OFF;
  }

  @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this object.
  public void add(Counter counter, long amount) {
    if (enabled()) {
      counters.addAndGet(counter.ordinal(), amount);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Counter counter) {
    return counters.get(counter.ordinal());
  }

  public void record(Choice choice, String value) {
    if (enabled()) {
      choices.put(choice, value);
    }
  }

  public @Nullable String get(Choice choice) {
    return choices.get(choice);
  }
}
