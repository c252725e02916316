package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Lists in any of Arrow's layouts, and maps, which are lists of pairs. */
final class ListColumn extends SliceColumn {
  /** About what a list takes on the heap, and each item in it beyond its own bytes. */
  private static final int LIST_BYTES = 40;

  private static final int ITEM_BYTES = 24;

  /** A longer list would take half the heap. */
  private static final long MAX_ITEMS =
      Math.min(Region.MAX_SLICE / 32, Runtime.getRuntime().maxMemory() / 2 / ITEM_BYTES);

  private final ArrayData items;
  private final ColumnFormat format;
  private final IntToLongFunction start;
  private final IntToLongFunction length;
  private final boolean map;

  private ListColumn(
      Slice slice,
      ColumnFormat format,
      IntToLongFunction start,
      IntToLongFunction length,
      boolean map) {
    super(slice);
    this.items = slice.children().get(0);
    this.format = format;
    this.start = start;
    this.length = length;
    this.map = map;
  }

  static Column ofOffsets(Slice slice, int width, ColumnFormat items, boolean map) {
    Words offsets =
        new Words(slice.buffers().get(0), width, true, slice.first(), slice.count() + 1);
    return new ListColumn(
        slice, items, offsets::get, row -> offsets.get(row + 1) - offsets.get(row), map);
  }

  static Column ofViews(Slice slice, int width, ColumnFormat items) {
    Words sizes = new Words(slice.buffers().get(1), width, true, slice.first(), slice.count());
    return new ListColumn(slice, items, slice.words(width, true)::get, sizes::get, false);
  }

  static Column ofSize(Slice slice, int size, ColumnFormat items) {
    return new ListColumn(slice, items, row -> (slice.first() + row) * size, row -> size, false);
  }

  @Override
  Object value(int row) {
    int count = count(row);
    Column values = count == 0 ? Column.NULL : items.column(format, origin, start(row), count);
    if (!map) {
      List<@Nullable Object> list = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        list.add(values.get(i));
      }
      return list;
    }
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      if (!(values.get(i) instanceof Object[] pair)) {
        throw origin.error("an entry of a map is NULL");
      }
      entries.put(pair[0], pair[1]);
    }
    return entries;
  }

  @Override
  public long bytes(int[] rows, int count) {
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int size = isNull(rows[i]) ? 0 : count(rows[i]);
      bytes += LIST_BYTES + (long) size * ITEM_BYTES;
      for (int from = 0; from < size; from += Batch.ALL.length) {
        int some = Math.min(size - from, Batch.ALL.length);
        bytes += items.column(format, origin, start(rows[i]) + from, some).bytes(Batch.ALL, some);
      }
    }
    return bytes;
  }

  private long start(int row) {
    return start.applyAsLong(row);
  }

  private int count(int row) {
    long count = length.applyAsLong(row);
    if ((start(row) | count) < 0 || count > items.length() - start(row) || count > MAX_ITEMS) {
      throw origin.error(
          "a list of %d items at offset %d is outside its array of %d, or too long for the heap"
              .formatted(count, start(row), items.length()));
    }
    return (int) count;
  }
}
