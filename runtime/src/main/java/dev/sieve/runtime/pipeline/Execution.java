package dev.sieve.runtime.pipeline;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.spill.SpillArea;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state that all of Sieve's operators share during one execution of one statement. */
public final class Execution implements AutoCloseable {
  private final Settings settings;
  private final StopSignal stop;
  private final MemoryBudget memory;
  private final @Nullable Map<Integer, NodeStats> stats;
  private final IdentityHashMap<Object, Object> memo = new IdentityHashMap<>(2);
  private final List<Resource> open = new ArrayList<>();
  private final Map<FilterChannel, AtomicReference<@Nullable DynamicFilter>> filters =
      new HashMap<>();
  private final Scheduler scheduler;
  private final boolean ownsMemory;
  private @Nullable SpillArea spillArea;

  /** Creates an execution, which keeps {@link NodeStats} only if {@code counting}. */
  public Execution(Settings settings, StopSignal stop, boolean counting) {
    this(
        settings,
        stop,
        new MemoryBudget(settings.memoryLimit(), settings.spill().enabled()),
        true,
        counting);
  }

  /** Creates an execution that shares its memory with others. */
  public Execution(Settings settings, StopSignal stop, MemoryBudget memory, boolean counting) {
    this(settings, stop, memory, false, counting);
  }

  private Execution(
      Settings settings,
      StopSignal stop,
      MemoryBudget memory,
      boolean ownsMemory,
      boolean counting) {
    this.ownsMemory = ownsMemory;
    this.scheduler = new Scheduler(settings, memory);
    this.settings = settings;
    this.stop = stop;
    this.memory = memory;
    this.stats = counting ? new ConcurrentHashMap<>() : null;
  }

  public Settings settings() {
    return settings;
  }

  public MemoryBudget memory() {
    return memory;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  /**
   * Starts some runs on disk, such as the partitions of one input, whose bytes count for a node.
   */
  public synchronized List<SpillRun> spill(int count, SpilledColumns columns, NodeStats node) {
    if (spillArea == null) {
      spillArea = new SpillArea(settings, memory);
    }
    return spillArea.newRuns(
        count, columns, bytes -> node.add(NodeStats.Counter.BYTES_SPILLED, bytes));
  }

  /** Throws if the query was cancelled, timed out or interrupted. Call it once per batch. */
  public void checkStop() {
    stop.check();
  }

  /**
   * Has the operators on a channel apply a filter, until the result is closed or another is
   * published.
   */
  public Resource publish(FilterChannel channel, DynamicFilter filter) {
    AtomicReference<@Nullable DynamicFilter> cell = cell(channel);
    cell.set(filter);
    return () -> cell.compareAndSet(filter, null);
  }

  /** Gives the filter that is on a channel at the moment, if there is one. */
  public Supplier<@Nullable DynamicFilter> published(FilterChannel channel) {
    return cell(channel)::get;
  }

  /** Whether anyone reads the nodes' figures. */
  public boolean isCounting() {
    return stats != null;
  }

  /** The figures of the plan node with this id. */
  public NodeStats stats(int nodeId) {
    return stats == null ? NodeStats.OFF : stats.computeIfAbsent(nodeId, id -> new NodeStats());
  }

  /** Computes a value once per execution and key, however often a correlated input is reopened. */
  public synchronized <T> T memoize(Object key, Class<T> type, Supplier<T> supplier) {
    Object value = memo.get(key);
    if (value == null) {
      value = supplier.get();
      memo.put(key, value);
    }
    return type.cast(value);
  }

  /** Has {@link #close} close the resource, unless it is {@link #untrack untracked} first. */
  public synchronized void track(Resource resource) {
    open.add(resource);
  }

  public synchronized void untrack(Resource resource) {
    int place = open.lastIndexOf(resource);
    if (place >= 0) {
      open.remove(place);
    }
  }

  /**
   * Closes what is still open, as when a failure kept Calcite's operators from doing so. It
   * allocates nothing, so it works in a full heap.
   */
  @Override
  public void close() {
    Throwable failure = null;
    for (Resource last = takeOpen(); last != null; last = takeOpen()) {
      failure = Resources.closeAfter(failure, last);
    }
    SpillArea files;
    synchronized (this) {
      files = spillArea;
      spillArea = null;
      memo.clear();
      filters.clear();
    }
    if (files != null) {
      failure = Resources.closeAfter(failure, files);
    }
    if (ownsMemory) {
      memory.end();
    }
    Resources.rethrow(failure);
  }

  private synchronized @Nullable Resource takeOpen() {
    return open.isEmpty() ? null : open.remove(open.size() - 1);
  }

  private synchronized AtomicReference<@Nullable DynamicFilter> cell(FilterChannel channel) {
    return filters.computeIfAbsent(channel, key -> new AtomicReference<>());
  }
}
