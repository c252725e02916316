package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.Sorter;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a sequential function, for the groups of a table that keep their ids.
 *
 * <p>Rows go straight to their groups' states while there is memory for those to grow. From then
 * on, and from the start if the call has an order, they go to a sort by group, which may spill.
 * Each group takes its share of those when its result is asked for, and its state is then dropped.
 */
final class Reduction implements Resource {
  private static final int SHIFT = 10;
  private static final int MASK = (1 << SHIFT) - 1;

  private final Measure measure;
  private final Reducer reducer;
  private final boolean keepsRows;
  private final Context context;
  private final NodeStats stats;
  private final MemoryBudget.Reservation memory;
  private final List<Reducer.@Nullable State[]> pages = new ArrayList<>();
  private long bytes;

  private final List<Integer> sortedColumns;
  private final int idColumn;
  private @Nullable Sorter sorter;
  private @Nullable BatchStream sorted;
  private final LongVector sortedIds = new LongVector();
  private int position;

  /** {@code deduplicate} tells whether it must apply the call's DISTINCT itself. */
  Reduction(Measure measure, boolean deduplicate, Context context, NodeStats stats) {
    Reducer own = ((AggregateFunction.Sequential) measure.function()).open(context);
    this.measure = measure;
    this.keepsRows = ((AggregateFunction.Sequential) measure.function()).keepsRows();
    this.reducer = deduplicate ? new DistinctReducer(own, measure) : own;
    this.context = context;
    this.stats = stats;
    this.memory = context.execution().memory().reserve();
    this.idColumn = measure.columns().max().orElse(-1) + 1;
    this.sortedColumns =
        IntStream.concat(measure.columns(), IntStream.of(idColumn))
            .distinct()
            .sorted()
            .boxed()
            .toList();
  }

  /** Adds rows to the groups whose ids are at their positions. */
  void add(Batch rows, int[] ids) {
    // Rows that go to the states of many groups each wait for memory, and a sort does better.
    if (sorter != null || !measure.order().isEmpty() || (keepsRows && pages.size() > 1)) {
      defer(rows, ids);
      return;
    }
    reducer.read(rows);
    long grown = 0;
    for (int i = 0, count = rows.size(); i < count; i++) {
      grown += stateOf(ids[i]).add(i);
    }
    bytes += grown;
    memory.setBoxed(reducer.sharesValues() ? bytes : 0);
    if (!memory.tryResize(bytes)) {
      memory.overdraw(bytes);
      sorter = newSorter();
    }
  }

  /** Ends the adding. Each group must be asked for once, in the order of the ids. */
  @Nullable Object result(int id) {
    Reducer.State state = take(id);
    long grown = 0;
    while (hasDeferredRow(grown) && sortedIds.values()[position] == id) {
      grown += state.add(position++);
    }
    return state.result();
  }

  @Override
  public void close() {
    pages.clear();
    memory.close();
    if (sorter != null) {
      sorter.close();
    }
  }

  private Reducer.State stateOf(int id) {
    while (pages.size() <= id >>> SHIFT) {
      pages.add(new Reducer.State[1 << SHIFT]);
      bytes += (long) ObjectSizes.REFERENCE << SHIFT;
    }
    Reducer.@Nullable State[] page = pages.get(id >>> SHIFT);
    Reducer.State state = page[id & MASK];
    if (state == null) {
      state = reducer.newState();
      page[id & MASK] = state;
      bytes += Reducer.State.EMPTY_BYTES;
    }
    return state;
  }

  private Reducer.State take(int id) {
    Reducer.State state = id >>> SHIFT < pages.size() ? pages.get(id >>> SHIFT)[id & MASK] : null;
    if (state == null) {
      return reducer.newState();
    }
    Reducer.@Nullable State[] page = pages.get(id >>> SHIFT);
    page[id & MASK] = null;
    return state;
  }

  private void defer(Batch rows, int[] ids) {
    long[] byRow = new long[rows.extent()];
    for (int i = 0; i < rows.size(); i++) {
      byRow[rows.rows()[i]] = ids[i];
    }
    Column[] columns = Arrays.copyOf(rows.columns(), idColumn + 1);
    columns[idColumn] = new LongColumn(ValueType.INT, byRow, null);
    sorter = sorter == null ? newSorter() : sorter;
    sorter.add(rows.withColumns(columns));
  }

  private Sorter newSorter() {
    List<SortKey> keys = new ArrayList<>(measure.order());
    keys.add(0, new SortKey(idColumn, GroupTable.PLACE_ORDER, 0, false, false));
    List<String> names = Collections.nCopies(idColumn, "of an aggregate function");
    return new Sorter(keys, new SpilledColumns(sortedColumns, names), context.execution(), stats);
  }

  /** Reads the next sorted rows if need be, while one state holds {@code grown} more bytes. */
  private boolean hasDeferredRow(long grown) {
    if (position < sortedIds.size()) {
      return true;
    } else if (sorter == null) {
      return false;
    }
    sorted = sorted == null ? sorter.finish() : sorted;
    context.execution().checkStop();
    memory.overdraw(bytes + grown);
    Batch batch = sorted.next();
    if (batch == null) {
      sorter.close();
      sorter = null;
      return false;
    }
    sortedIds.read(batch, idColumn);
    reducer.read(batch);
    position = 0;
    return true;
  }
}
