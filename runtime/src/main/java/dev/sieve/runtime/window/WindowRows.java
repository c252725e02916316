package dev.sieve.runtime.window;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.hash.KeyTable;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.store.RowStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts stored rows together by partition, and gives them with the results of their functions. */
final class WindowRows implements BatchStream {
  private final WindowOperator window;
  private final RowStore store;
  private final Context context;
  private final List<WindowFunction.Evaluator> evaluators;
  private final FrameRows frame = new FrameRows();

  /** The stored rows, by partition. */
  private final int[] rows;

  /** Where each partition ends in {@link #rows}. */
  private final int[] ends;

  private int started;
  private int given;
  private @Nullable SortedPartition partition;
  private int position;

  WindowRows(WindowOperator window, RowStore store, Context context) {
    this.window = window;
    this.store = store;
    this.context = context;
    this.evaluators = window.functions().stream().map(function -> function.open(context)).toList();
    int[] ids = partitionIds(window.partitionKeys(), store, context);
    this.rows = new int[ids.length];
    this.ends = new int[ids.length == 0 ? 0 : Ints.max(ids) + 1];
    for (int id : ids) {
      ends[id]++;
    }
    for (int id = 0, start = 0; id < ends.length; id++) {
      int count = ends[id];
      ends[id] = start;
      start += count;
    }
    for (int row = 0; row < ids.length; row++) {
      rows[ends[ids[row]]++] = row;
    }
  }

  private static int[] partitionIds(List<GroupKey> keys, RowStore store, Context context) {
    int[] ids = new int[store.size()];
    if (keys.isEmpty()) {
      return ids;
    }
    try (KeyTable table = KeyTable.forGroups(keys.stream().map(GroupKey::type).toList(), context)) {
      int[] some = new int[Math.min(ids.length, context.settings().batchSize())];
      for (int from = 0; from < ids.length; from += some.length) {
        context.execution().checkStop();
        Batch batch = store.slice(from, Math.min(some.length, ids.length - from));
        Column[] values =
            keys.stream().map(key -> batch.column(key.column())).toArray(Column[]::new);
        table.add(values, batch.rows(), batch.size(), some);
        System.arraycopy(some, 0, ids, from, batch.size());
      }
    }
    return ids;
  }

  @Override
  public @Nullable Batch next() {
    int count = Math.min(rows.length - given, context.settings().batchSize());
    if (count == 0) {
      return null;
    }
    int[] index = new int[count];
    List<@Nullable Object[]> results = new ArrayList<>();
    for (int f = 0; f < evaluators.size(); f++) {
      results.add(new Object[count]);
    }
    for (int i = 0; i < count; i++, position++) {
      SortedPartition current =
          partition == null || position == partition.size() ? nextPartition() : partition;
      index[i] = current.row(position);
      window.frame().locate(current, position, frame);
      for (int f = 0; f < results.size(); f++) {
        @Nullable Object[] values = results.get(f);
        values[i] = evaluators.get(f).at(current, position, frame);
      }
    }
    given += count;
    Column[] columns = Column.nulls(window.width() + results.size());
    new Gather(index, count, false)
        .apply(store.columns(), Math.min(window.width(), store.columns().length), columns, 0);
    for (int f = 0; f < results.size(); f++) {
      columns[window.width() + f] = new ValueColumn(results.get(f));
    }
    return new Batch(columns, count);
  }

  private SortedPartition nextPartition() {
    int[] members = Arrays.copyOfRange(rows, started == 0 ? 0 : ends[started - 1], ends[started]);
    started++;
    position = 0;
    SortedPartition next =
        new SortedPartition(store.columns(), members, window.orderKeys(), context.execution());
    partition = next;
    for (WindowFunction.Evaluator evaluator : evaluators) {
      evaluator.start(next);
    }
    return next;
  }
}
