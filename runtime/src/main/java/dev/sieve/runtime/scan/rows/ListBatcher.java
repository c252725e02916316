package dev.sieve.runtime.scan.rows;

import com.google.common.collect.ImmutableList;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a table that is one of the JDK's or Guava's plain lists into batches. Such a list is known
 * not to block or to reuse a row, so its values are read only when they are needed.
 */
final class ListBatcher implements BatchStream {
  /** The one {@code Enumerable} whose {@code toList} returns the list itself. */
  private static final Class<?> LIST_VIEW = Linq4j.asEnumerable(new ArrayList<>()).getClass();

  private static final Set<Class<?>> PLAIN_LISTS =
      Set.of(
          ArrayList.class,
          Arrays.asList().getClass(),
          List.of(1, 2, 3).getClass(),
          CopyOnWriteArrayList.class);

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

  /** Returns null unless the rows are a plain view of such a list. */
  static @Nullable ListBatcher of(Enumerable<?> rows, RowLayout layout, Context context) {
    return rows.getClass() == LIST_VIEW
            && (PLAIN_LISTS.contains(rows.toList().getClass())
                || rows.toList() instanceof ImmutableList)
        ? new ListBatcher(rows.toList(), layout, context)
        : null;
  }

  @Override
  public @Nullable Batch next() {
    target = Math.min(target, RowBatcher.largest(context.settings()));
    int count = Math.min(target, Math.min(size, rows.size()) - from);
    if (count <= 0) {
      return null;
    }
    Object[] batch = copy(from, from + count);
    from += count;
    target *= RowBatcher.GROWTH;
    return new Batch(layout.columns(batch, layout.reader().apply(context)), count);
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
