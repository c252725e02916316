package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.ScanCondition;
import dev.sieve.runtime.scan.ScanFilter;
import dev.sieve.runtime.scan.ScanRequest;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run of a scan: what it reads, and which rows are wanted at each moment. Threads share it. */
public final class ScanRun {
  /** Filtering so many mapped rows takes as long as working out which to skip. */
  private static final int FEW_ROWS = 1 << 15;

  /** A join's keys leave few zones of a file without one, if they are any denser than this. */
  private static final int ROWS_PER_KEY = 1 << 12;

  private final Context context;
  private final ScanRequest request;
  private final List<ScanColumn> columns;
  private final List<Column> fillers;
  private final NodeStats stats;
  private final AtomicLong decompressed = new AtomicLong();

  /** By position, what the query's conditions want. */
  private @Nullable Map<Integer, ValueSet> fixed;

  /** What each dynamic filter wanted when {@link #wanted} was made. */
  private final ValueSet[] dynamic;

  private List<Wanted> wanted = List.of();
  private long maxKeys = Long.MAX_VALUE;

  /**
   * The values that a wanted row has in one column.
   *
   * @param column its index among the scan's {@link #columns}
   */
  public record Wanted(int column, ValueSet values) {}

  ScanRun(
      Context context,
      ScanRequest request,
      List<ScanColumn> columns,
      List<Column> fillers,
      NodeStats stats) {
    this.context = context;
    this.request = request;
    this.columns = columns;
    this.fillers = fillers;
    this.stats = stats;
    this.dynamic = new ValueSet[request.filters().size()];
  }

  /** A run that reads all rows of one column. */
  static ScanRun of(ScanColumn column, Execution execution) {
    return new ScanRun(
        DatasetScan.contextOf(execution),
        ScanRequest.ALL_ROWS,
        List.of(column),
        List.of(Column.NULL),
        NodeStats.OFF);
  }

  /** This run over one mapped file, with no more thought of skipping than its rows can repay. */
  public ScanRun overMapped(long rows) {
    ScanRun run =
        new ScanRun(
            context, rows > FEW_ROWS ? request : ScanRequest.ALL_ROWS, columns, fillers, stats);
    run.maxKeys = rows / ROWS_PER_KEY;
    return run;
  }

  public List<ScanColumn> columns() {
    return columns;
  }

  public Execution execution() {
    return context.execution();
  }

  public NodeStats stats() {
    return stats;
  }

  /** An empty account for what the scan decodes or copies. */
  public ScanMemory newMemory() {
    return new ScanMemory(
        execution().memoize(ScanMemory.class, MemoryBudget.class, ScanMemory::newBudget));
  }

  /** Counts the bytes of a page, and returns those of all so far. */
  public long addDecompressed(long bytes) {
    return decompressed.addAndGet(bytes);
  }

  /** What is known now. It is the same list until a join or a top-N learns more. */
  public synchronized List<Wanted> wanted() {
    boolean changed = fixed == null;
    if (fixed == null) {
      Map<Integer, ValueSet> all = new HashMap<>();
      for (ScanCondition condition : request.conditions()) {
        condition.wanted(context).forEach((at, values) -> all.merge(at, values, ValueSet::and));
      }
      fixed = all;
    }
    for (int i = 0; i < dynamic.length; i++) {
      ScanFilter filter = request.filters().get(i);
      DynamicFilter current = filter.columns().size() == 1 ? filter.current(execution()) : null;
      ValueSet values = current == null ? ValueSet.ALL : current.wanted(maxKeys);
      changed |= values != dynamic[i];
      dynamic[i] = values;
    }
    if (changed) {
      wanted = combine(fixed);
    }
    return wanted;
  }

  Column[] newColumns() {
    return fillers.toArray(new Column[0]);
  }

  private List<Wanted> combine(Map<Integer, ValueSet> conditions) {
    Map<Integer, ValueSet> all = new HashMap<>(conditions);
    for (int i = 0; i < dynamic.length; i++) {
      if (dynamic[i] != ValueSet.ALL) {
        all.merge(request.filters().get(i).columns().get(0), dynamic[i], ValueSet::and);
      }
    }
    List<Wanted> combined = new ArrayList<>();
    for (int column = 0; column < columns.size() && !all.isEmpty(); column++) {
      ValueSet values = all.get(columns.get(column).position());
      if (values != null) {
        combined.add(new Wanted(column, values));
      }
    }
    return combined;
  }
}
