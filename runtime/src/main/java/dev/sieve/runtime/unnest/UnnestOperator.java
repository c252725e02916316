package dev.sieve.runtime.unnest;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.TruthColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each row for the items of one of its collections, of which NULL has none. A result has
 * the row's columns, the item's fields, its number if that is asked for, and the end marker if that
 * is.
 *
 * @param kept the columns that are read above it, among the {@code width} of the input
 * @param fields those of a ROW item or of a map's entry, or {@link #WHOLE} to leave items as they
 *     are
 * @param fixedWidth whether no field is a string or the like
 * @param marksEnds whether each row's items are followed by one more result, with NULLs for the
 *     item, and with TRUE for the marker
 */
public record UnnestOperator(
    Operator input,
    List<Integer> kept,
    int width,
    int collection,
    int fields,
    boolean fixedWidth,
    boolean ordinality,
    boolean marksEnds)
    implements Operator {
  public static final int WHOLE = 0;

  @Override
  public Flow open(Context context) {
    return input.open(context).then(rows -> new Items(rows, context)).bounded();
  }

  private static Collection<?> itemsOf(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet();
    }
    return value == null ? List.of() : value instanceof Collection<?> items ? items : asList(value);
  }

  /** Calcite holds a ROW as an array or a list, and one with a single field also as that field. */
  private static @Nullable Object fieldOf(@Nullable Object item, int field) {
    if (item instanceof Map.Entry<?, ?> entry) {
      return field == 0 ? entry.getKey() : entry.getValue();
    } else if (item instanceof Object[] values) {
      return values[field];
    }
    return item instanceof List<?> values ? values.get(field) : item;
  }

  private static List<?> asList(Object array) {
    return array instanceof Object[] items ? Arrays.asList(items) : Primitive.asList(array);
  }

  private final class Items implements BatchStream {
    private final BatchStream rows;
    private final Context context;
    private @Nullable Batch batch;

    /** The row that is being repeated, its items to come, and the number of its last. */
    private int position;

    private @Nullable Iterator<?> rest;
    private int number;

    /** The length of the next arrays, which is short for a source that gives a row at a time. */
    private int capacity = 8;

    Items(BatchStream rows, Context context) {
      this.rows = rows;
      this.context = context;
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        batch = batch == null ? rows.next() : batch;
        if (batch == null) {
          return null;
        }
        context.execution().checkStop();
        Batch result = expand(batch);
        if (result != null) {
          return result;
        }
      }
    }

    private @Nullable Batch expand(Batch from) {
      int most = Math.min(context.settings().batchSize(), Math.max(capacity, from.size()));
      int[] sources = new int[most];
      @Nullable Object[] items = new Object[most];
      long[] numbers = new long[most];
      byte[] ends = new byte[most];
      int count = 0;
      while (count < most && position < from.size()) {
        int row = from.rows()[position];
        Iterator<?> own =
            rest == null ? itemsOf(from.column(collection).get(row)).iterator() : rest;
        for (; count < most && own.hasNext(); count++) {
          sources[count] = row;
          items[count] = own.next();
          numbers[count] = ++number;
        }
        rest = own;
        if (count < most) {
          sources[count] = row;
          ends[count] = (byte) (marksEnds ? 1 : 0);
          count += ends[count];
          rest = null;
          number = 0;
          position++;
        }
      }
      capacity = Math.max(8, 2 * count);
      if (position == from.size()) {
        batch = null;
        position = 0;
      }
      return count == 0
          ? null
          : new Batch(columns(from, sources, items, numbers, ends, count), count);
    }

    private Column[] columns(
        Batch from,
        int[] sources,
        @Nullable Object[] items,
        long[] numbers,
        byte[] ends,
        int count) {
      int at = width;
      Column[] columns =
          Column.nulls(width + Math.max(fields, 1) + (ordinality ? 1 : 0) + (marksEnds ? 1 : 0));
      Gather repeat = new Gather(sources, count, false);
      for (int column : kept) {
        columns[column] = repeat.apply(from.column(column));
      }
      for (int field = 0; field < Math.max(fields, 1); field++) {
        @Nullable Object[] values = fields == WHOLE ? items : new Object[count];
        for (int i = 0; fields != WHOLE && i < count; i++) {
          values[i] = fieldOf(items[i], field);
        }
        columns[at++] = new ValueColumn(values, fixedWidth ? 0 : Column.UNKNOWN_BYTES);
      }
      if (ordinality) {
        columns[at++] = new LongColumn(ValueType.INT, numbers, marksEnds ? ends : null);
      }
      if (marksEnds) {
        columns[at] = new TruthColumn(ends);
      }
      return columns;
    }
  }
}
