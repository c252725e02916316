package dev.sieve.runtime.sort;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.math.LongMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.spill.SpillRun;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first rows, in an order, of those that it is given. Equal rows keep the order in which they
 * came. It holds at most twice as many as are wanted, and what does not fit goes to disk in sorted
 * runs, which are merged.
 */
final class SortedRows implements Resource {
  /** The runs of one merge. Each holds a file and a block. */
  private static final int FAN_IN = 16;

  /** A row's object and its two arrays, and its place in the list and in the sort's copy. */
  private static final int ROW_BYTES = 88;

  /** The object that stands for a value in comparisons. */
  private static final int KEY_BYTES = 32;

  private final List<SortKey> keys;
  private final SpilledColumns columns;
  private final long wanted;
  private final Execution execution;
  private final NodeStats stats;
  private final MemoryBudget.Reservation memory;
  private final List<Row> rows = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final Resources files = new Resources();
  private long bytes;

  /** No later row that does not come before this one is wanted. */
  private @Nullable Row last;

  /** A row, with the run that it was read from. */
  @SuppressWarnings("ArrayRecordComponent") // Rows are compared only by their keys.
  private record Row(@Nullable Object[] keys, @Nullable Object[] values, int run) {}

  /** {@code merges} says how often its rows have been merged. */
  private record Run(SpillRun rows, int merges) {}

  SortedRows(
      List<SortKey> keys,
      SpilledColumns columns,
      long wanted,
      Execution execution,
      NodeStats stats) {
    this.keys = keys;
    this.columns = columns;
    this.wanted = wanted;
    this.execution = execution;
    this.stats = stats;
    this.memory = execution.memory().reserve();
  }

  void add(Batch batch) {
    for (int i = 0; i < batch.size(); i++) {
      int row = batch.rows()[i];
      if (last == null || precedes(batch, row, last)) {
        keep(read(batch, row, 0));
      }
    }
    if (!memory.tryResize(bytes)) {
      if (rows.size() >= execution.settings().batchSize()) {
        spill();
      }
      memory.overdraw(bytes);
    }
  }

  /** The values of the last row that is wanted so far, or null while there are too few. */
  @Nullable Object @Nullable [] lastValues() {
    return last == null ? null : last.values();
  }

  /** Ends the adding, and gives the wanted rows but for the first few. */
  BatchStream finish(long skipped) {
    trim();
    Iterator<Row> sorted = rows.iterator();
    if (!runs.isEmpty()) {
      spill();
      memory.close();
      sorted = merge(runs);
    }
    for (long row = 0; row < skipped && sorted.hasNext(); row++) {
      sorted.next();
    }
    return batches(sorted, wanted - skipped);
  }

  @Override
  public void close() {
    rows.clear();
    memory.close();
    files.close();
  }

  private boolean precedes(Batch batch, int row, Row other) {
    for (int k = 0; k < keys.size(); k++) {
      SortKey key = keys.get(k);
      int sign = key.compare(key.key(batch.column(key.column()).get(row)), other.keys()[k]);
      if (sign != 0) {
        return sign < 0;
      }
    }
    return false;
  }

  private void keep(Row row) {
    rows.add(row);
    bytes += bytesOf(row);
    if (rows.size() >= (last == null ? wanted : LongMath.saturatedMultiply(2, wanted))) {
      trim();
    }
  }

  private void trim() {
    rows.sort(this::compare);
    if (rows.size() >= wanted) {
      List<Row> rest = rows.subList((int) wanted, rows.size());
      rest.forEach(row -> bytes -= bytesOf(row));
      rest.clear();
      last = Iterables.getLast(rows);
    }
  }

  private void spill() {
    trim();
    runs.add(write(rows.iterator(), 0));
    rows.clear();
    bytes = 0;
    while (runs.size() >= FAN_IN
        && runs.get(runs.size() - FAN_IN).merges() == Iterables.getLast(runs).merges()) {
      List<Run> newest = runs.subList(runs.size() - FAN_IN, runs.size());
      Run merged = write(merge(newest), newest.get(0).merges() + 1);
      newest.forEach(run -> run.rows().close());
      newest.clear();
      runs.add(merged);
    }
  }

  private Run write(Iterator<Row> sorted, int merges) {
    SpillRun run = execution.spill(1, columns, stats).get(0);
    files.add(run);
    BatchStream batches = batches(sorted, wanted);
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      run.add(batch);
    }
    run.flush();
    stats.add(NodeStats.Counter.PARTITIONS, merges == 0 ? 1 : 0);
    return new Run(run, merges);
  }

  private Iterator<Row> merge(List<Run> some) {
    List<Iterator<Row>> sources = new ArrayList<>();
    for (Run run : some) {
      sources.add(rowsOf(run.rows().read(), sources.size()));
    }
    return Iterators.mergeSorted(sources, this::compare);
  }

  private Iterator<Row> rowsOf(BatchStream batches, int run) {
    return new AbstractIterator<>() {
      private @Nullable Batch batch = batches.next();
      private int position;

      @Override
      protected @Nullable Row computeNext() {
        if (batch != null && position == batch.size()) {
          execution.checkStop();
          batch = batches.next();
          position = 0;
        }
        return batch == null ? endOfData() : read(batch, batch.rows()[position++], run);
      }
    };
  }

  private BatchStream batches(Iterator<Row> sorted, long limit) {
    return new BatchStream() {
      private long left = limit;

      @Override
      public @Nullable Batch next() {
        List<Row> some =
            ImmutableList.copyOf(
                Iterators.limit(sorted, (int) Math.min(left, execution.settings().batchSize())));
        if (some.isEmpty()) {
          return null;
        }
        left -= some.size();
        Column[] result = Column.nulls(columns.names().size());
        for (int column : columns.used()) {
          @Nullable Object[] values = new Object[some.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = some.get(i).values()[column];
          }
          result[column] = new ValueColumn(values);
        }
        return new Batch(result, some.size());
      }
    };
  }

  private Row read(Batch batch, int row, int run) {
    @Nullable Object[] values = new Object[columns.names().size()];
    for (int column : columns.used()) {
      values[column] = batch.column(column).get(row);
    }
    @Nullable Object[] sortKeys = new Object[keys.size()];
    for (int k = 0; k < sortKeys.length; k++) {
      sortKeys[k] = keys.get(k).key(values[keys.get(k).column()]);
    }
    return new Row(sortKeys, values, run);
  }

  private int compare(Row a, Row b) {
    for (int k = 0; k < keys.size(); k++) {
      int sign = keys.get(k).compare(a.keys()[k], b.keys()[k]);
      if (sign != 0) {
        return sign;
      }
    }
    return Integer.compare(a.run(), b.run());
  }

  private long bytesOf(Row row) {
    long size = ROW_BYTES + (long) KEY_BYTES * keys.size();
    for (Object value : row.values()) {
      size += ObjectSizes.REFERENCE + ObjectSizes.of(value);
    }
    return size;
  }
}
