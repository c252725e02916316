package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a table that is an {@link ArrayList} into batches. Such a list cannot block or reuse a row,
 * and copying a batch at once saves a collector's write barrier for each row.
 */
final class ListBatcher implements BatchStream {
  /** The one {@code Enumerable} whose {@code toList} returns the list itself. */
  private static final Class<?> LIST_VIEW = Linq4j.asEnumerable(new ArrayList<>()).getClass();

  private final List<?> rows;
  private final RowLayout layout;
  private final Context context;

  /** Rows that are appended later, perhaps by this very statement, are not read. */
  private final int size;

  private int target = RowBatcher.FIRST_BATCH;
  private int from;

  private ListBatcher(List<?> rows, RowLayout layout, Context context) {
    this.rows = rows;
    this.size = rows.size();
    this.layout = layout;
    this.context = context;
  }

  /** Returns null unless the rows are a plain view of an {@code ArrayList}. */
  static @Nullable ListBatcher of(Enumerable<?> rows, RowLayout layout, Context context) {
    return rows.getClass() == LIST_VIEW && rows.toList().getClass() == ArrayList.class
        ? new ListBatcher(rows.toList(), layout, context)
        : null;
  }

  @Override
  public @Nullable Batch next() {
    target = Math.min(target, context.settings().batchSize());
    int count = Math.min(target, Math.min(size, rows.size()) - from);
    if (count <= 0) {
      return null;
    }
    Object[] batch = copy(from, from + count);
    from += count;
    target *= RowBatcher.GROWTH;
    return new Batch(layout.columns(batch, context), count);
  }

  private Object[] copy(int start, int end) {
    try {
      return rows.subList(start, end).toArray();
    } catch (ConcurrentModificationException e) {
      // Calcite reads by index, and so lets another thread append meanwhile.
      return IntStream.range(start, end).mapToObj(rows::get).toArray();
    }
  }
}
