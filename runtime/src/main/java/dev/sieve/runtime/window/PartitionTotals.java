package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.RowBuffer;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates of whole partitions, without a sort. The rows are added up as in a grouping, and wait
 * in their own order, on disk if need be, until each can be given the results of its partition.
 */
final class PartitionTotals implements Resource {
  private final WindowOperator window;
  private final Context context;
  private final Resources resources = new Resources();
  private final PartitionIds partitions;
  private final List<Aggregation> aggregations;
  private final MemoryBudget.Reservation memory;

  /** Each row has the id of its partition after its own columns, unless there is only one. */
  private final RowBuffer rows;

  private long added;

  private PartitionTotals(WindowOperator window, List<Aggregation> aggregations, Context context) {
    this.window = window;
    this.context = context;
    this.aggregations = aggregations;
    this.partitions = new PartitionIds(window.partitionKeys(), context);
    this.memory = context.execution().memory().reserve();
    List<Integer> kept =
        Stream.concat(
                window.columns().used().stream(),
                Stream.of(window.width()).limit(isKeyed() ? 1 : 0))
            .toList();
    NodeStats stats = context.execution().stats(window.nodeId());
    this.rows =
        new RowBuffer(
            new SpilledColumns(kept, window.columns().names()), context.execution(), stats);
    resources.add(partitions);
    resources.add(memory);
    resources.add(rows);
  }

  /** Returns null unless the window has no order, and only functions that need none. */
  static @Nullable PartitionTotals of(WindowOperator window, Context context) {
    List<Aggregation> aggregations = new ArrayList<>();
    for (WindowFunction function : window.functions()) {
      AggregateFunction.Mergeable total = function.total();
      if (total == null || !window.orderKeys().isEmpty()) {
        return null;
      }
      aggregations.add(Aggregation.of(total));
    }
    return new PartitionTotals(window, aggregations, context);
  }

  /** Returns false, and keeps no row of the batch, if the partitions' states do not fit. */
  boolean add(Batch batch) {
    int[] ids = partitions.add(batch);
    long bytes = 0;
    for (Aggregation aggregation : aggregations) {
      bytes += aggregation.states().bytes(partitions.size());
    }
    if (!isKeyed()) {
      memory.overdraw(bytes);
    } else if (!partitions.isComplete() || !memory.tryResize(bytes)) {
      return false;
    }
    for (Aggregation aggregation : aggregations) {
      aggregation.states().grow(partitions.size());
      aggregation.add(0, batch, ids, added);
    }
    added += batch.size();
    rows.add(isKeyed() ? withIds(batch, ids) : batch);
    return true;
  }

  /** Drops the states, and gives the rows that were added. */
  BatchStream abandon() {
    aggregations.clear();
    partitions.close();
    memory.close();
    return rows.replay();
  }

  /** Gives the rows with their results. */
  BatchStream finish() {
    context.execution().stats(window.nodeId()).record(NodeStats.Choice.STRATEGY, "UNSORTED");
    int functions = aggregations.size();
    Column[] results = results();
    BatchStream replay = abandon();
    LongVector ids = new LongVector();
    return () -> {
      Batch batch = replay.next();
      if (batch == null) {
        return null;
      }
      context.execution().checkStop();
      int[] index = new int[batch.size()];
      if (isKeyed()) {
        ids.read(batch, window.width());
        Arrays.setAll(index, i -> (int) ids.values()[i]);
      }
      Column[] columns = Column.nulls(window.width() + functions);
      System.arraycopy(
          batch.columns(), 0, columns, 0, Math.min(window.width(), batch.columns().length));
      new Gather(byRow(batch, index), batch.extent(), false)
          .apply(results, functions, columns, window.width());
      return batch.withColumns(columns);
    };
  }

  @Override
  public void close() {
    resources.close();
  }

  private boolean isKeyed() {
    return !window.partitionKeys().isEmpty();
  }

  /** The results by id. They take about the room of the states, whose place they take. */
  private Column[] results() {
    int size = partitions.size();
    int step = context.settings().batchSize();
    partitions.close();
    RowStore store =
        new RowStore(IntStream.range(0, aggregations.size()).boxed().toList(), memory.part(), step);
    resources.add(store);
    for (int from = 0; from < size; from += step) {
      int[] ids = IntStream.range(from, Math.min(size, from + step)).toArray();
      Column[] columns =
          aggregations.stream().map(each -> each.results(ids, ids.length)).toArray(Column[]::new);
      store.overdraw(new Batch(columns, ids.length));
    }
    return store.columns();
  }

  private Batch withIds(Batch batch, int[] ids) {
    long[] byRow = new long[batch.extent()];
    int[] selected = batch.rows();
    for (int i = 0; i < batch.size(); i++) {
      byRow[selected[i]] = ids[i];
    }
    Column[] columns = Column.nulls(window.width() + 1);
    System.arraycopy(
        batch.columns(), 0, columns, 0, Math.min(window.width(), batch.columns().length));
    columns[window.width()] = new LongColumn(ValueType.INT, byRow, null);
    return batch.withColumns(columns);
  }

  private static int[] byRow(Batch batch, int[] byPosition) {
    if (batch.extent() == batch.size()) {
      return byPosition;
    }
    int[] byRow = new int[batch.extent()];
    for (int i = 0; i < batch.size(); i++) {
      byRow[batch.rows()[i]] = byPosition[i];
    }
    return byRow;
  }
}
