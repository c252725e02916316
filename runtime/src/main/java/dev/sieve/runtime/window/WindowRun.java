package dev.sieve.runtime.window;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.ScanCondition;
import dev.sieve.runtime.sort.RowOrder;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.Sorter;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a window: puts its rows in order, and gives them with the results of its functions.
 */
final class WindowRun implements Resource {
  /** Rows are looked at again for their rank once this many batches more have been kept. */
  private static final int BATCHES_PER_REVIEW = 16;

  private final WindowOperator window;
  private final Context context;
  private final Execution execution;
  private final Resources resources = new Resources();
  private final Sorter sorter;
  private final Map<Integer, Column> constants = new HashMap<>();

  /** Has the rows, if they need no sort. */
  private @Nullable PartitionTotals totals;

  WindowRun(WindowOperator window, Context context) {
    this.window = window;
    this.context = context;
    this.execution = context.execution();
    List<SortKey> keys =
        ImmutableList.<SortKey>builder()
            .addAll(window.partitionOrder())
            .addAll(window.orderKeys())
            .build();
    this.sorter = new Sorter(keys, window.columns(), execution, execution.stats(window.nodeId()));
    resources.add(sorter);
  }

  void read(BatchStream input) {
    PartitionTotals unsorted = PartitionTotals.of(window, context);
    if (unsorted == null) {
      sort(input);
      return;
    }
    resources.add(unsorted);
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      if (!unsorted.add(batch)) {
        noteConstants(batch);
        sort(unsorted.abandon());
        unsorted.close();
        sort(BatchStream.of(batch).andThen(input));
        return;
      }
    }
    totals = unsorted;
  }

  private void sort(BatchStream input) {
    try (TopRows top = topRows()) {
      long reviewed = 0;
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        noteConstants(batch);
        Batch wanted = top == null ? batch : top.admit(batch);
        if (wanted != null) {
          sorter.add(wanted);
        }
        long due = 2 * reviewed + (long) BATCHES_PER_REVIEW * context.settings().batchSize();
        if (top != null && sorter.rows().size() >= due) {
          sorter.retain(top::review);
          reviewed = sorter.rows().size();
        }
      }
      if (top != null) {
        sorter.retain(top::review);
        execution.stats(window.nodeId()).record(NodeStats.Choice.STRATEGY, "TOP_ROWS");
      }
    }
  }

  /** Gives the rows with their results. */
  BatchStream finish() {
    if (totals != null) {
      return totals.finish();
    } else if (sorter.isInMemory() && sorter.rows().size() == 0) {
      return () -> null;
    }
    OrderedRows rows = sorter.isInMemory() ? orderInMemory() : orderOnDisk();
    FrameFinders frames = new FrameFinders(rows, window.orderKeys());
    List<WindowFunction.Evaluator> evaluators = new ArrayList<>();
    for (WindowFunction function : window.functions()) {
      WindowFunction.Evaluator evaluator = function.open(rows, frames, context);
      resources.add(evaluator);
      evaluators.add(evaluator);
    }
    Stretch stretch = new Stretch(rows);
    return () -> {
      int from = stretch.from() + stretch.count();
      if (from == rows.size()) {
        return null;
      }
      execution.checkStop();
      Batch slice = rows.slice(from, context.settings().batchSize());
      stretch.advance(slice.size());
      Column[] columns = Column.nulls(window.width() + evaluators.size());
      System.arraycopy(slice.columns(), 0, columns, 0, window.width());
      for (int f = 0; f < evaluators.size(); f++) {
        columns[window.width() + f] = evaluators.get(f).evaluate(stretch);
      }
      return slice.withColumns(columns);
    };
  }

  @Override
  public void close() {
    resources.close();
  }

  private void noteConstants(Batch batch) {
    for (int c = constants.size(); c < window.constants().size(); c++) {
      Column column = batch.column(window.constants().get(c));
      ColumnStore value = ColumnStore.of(column.type());
      value.append(column, batch.rows(), 1);
      constants.put(window.constants().get(c), value);
    }
  }

  private OrderedRows orderInMemory() {
    RowStore store = sorter.rows();
    int size = store.size();
    RowOrder order = new RowOrder(size, execution);
    Column ids = hashPartitions(store);
    if (ids == null) {
      order.by(store.columns(), window.partitionOrder());
    } else {
      order.by(ids, SortKey.ofIntegers(0));
    }
    BitSet partitions = order.starts();
    BitSet peers =
        window.orderKeys().isEmpty()
            ? partitions
            : order.by(store.columns(), window.orderKeys()).starts();
    sorter.keepOnlyOrder();
    return new OrderedRows(
        size,
        window.width(),
        store.columns(),
        order.rows(),
        constants,
        partitions,
        peers,
        position -> size);
  }

  /**
   * The id of each row's partition, since partitions need no order among themselves. Null if the
   * keys are numbers, which sort as fast, or their table does not fit.
   */
  private @Nullable Column hashPartitions(RowStore store) {
    if (window.partitionOrder().stream().allMatch(key -> key.order().isNumeric())) {
      return null;
    }
    long[] all = new long[store.size()];
    try (PartitionIds partitions = new PartitionIds(window.partitionKeys(), context)) {
      BatchStream batches = store.replay();
      int row = 0;
      for (Batch batch; partitions.isComplete() && (batch = batches.next()) != null; ) {
        execution.checkStop();
        int[] ids = partitions.add(batch);
        for (int i = 0; i < batch.size(); i++) {
          all[row++] = ids[i];
        }
      }
      return partitions.isComplete() ? new LongColumn(ValueType.INT, all, null) : null;
    }
  }

  private OrderedRows orderOnDisk() {
    SpilledOrder spilled = new SpilledOrder(window, execution);
    resources.add(spilled);
    spilled.write(sorter.finish());
    sorter.close();
    return spilled.finish(constants);
  }

  /** Null unless a filter bounds a rank, and no function needs the rows beyond that bound. */
  private @Nullable TopRows topRows() {
    List<WindowFunction> functions = window.functions();
    if (!functions.stream().allMatch(f -> f instanceof Ranking rank && rank.countsEarlierRows())) {
      return null;
    }
    for (ScanCondition condition : window.conditions()) {
      Map<Integer, ValueSet> wanted = condition.wanted(context);
      for (int f = 0; f < functions.size(); f++) {
        long limit = greatest(wanted.getOrDefault(window.width() + f, ValueSet.ALL));
        TopRows top = TopRows.of(window, (Ranking) functions.get(f), limit, context);
        if (top != null) {
          return top;
        }
      }
    }
    return null;
  }

  /** An integer that no integer of a set exceeds. */
  private static long greatest(ValueSet values) {
    double greatest = 0;
    for (Range<Comparable<Object>> range : values.ranges()) {
      Object end = range.hasUpperBound() ? range.upperEndpoint() : null;
      if (!(end instanceof Number number) || Double.isNaN(number.doubleValue())) {
        return Long.MAX_VALUE;
      }
      greatest = Math.max(greatest, number.doubleValue());
    }
    return (long) greatest;
  }
}
