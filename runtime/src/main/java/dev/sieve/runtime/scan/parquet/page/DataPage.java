package dev.sieve.runtime.scan.parquet.page;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A decoded page. It has an entry for each value, for each NULL and for each empty list, so in a
 * column outside any list an entry is a row.
 */
public final class DataPage {
  private final int entries;
  private final Levels repetitions;
  private final Levels definitions;
  private final PageValues values;
  private final Column all;

  /** For each entry, its place among the values, or -1. Null if each has a value. */
  private final int @Nullable [] places;

  /** The entries with which a row begins. Null if all do. */
  private final int @Nullable [] rowStarts;

  /** {@code decoder} is given the number of values. */
  DataPage(
      Leaf leaf,
      int entries,
      Levels repetitions,
      Levels definitions,
      IntFunction<PageValues> decoder,
      PageMemory memory) {
    this.entries = entries;
    this.repetitions = repetitions;
    this.definitions = definitions;
    int max = leaf.maxDefinition();
    int present = definitions.count(max, entries);
    this.values = present == 0 ? (first, count) -> Column.NULL : decoder.apply(present);
    this.all = values.slice(0, present);
    this.places =
        present == entries || present == 0
            ? null
            : places(definitions, max, memory.newInts(entries));
    int rows = repetitions.count(0, entries);
    this.rowStarts = rows == entries ? null : starts(repetitions, memory.newInts(rows));
  }

  /** The values of some entries. */
  public Column slice(int first, int count) {
    return places == null
        ? values.slice(first, count)
        : new Gather(Arrays.copyOfRange(places, first, first + count), count, true).apply(all);
  }

  public int entries() {
    return entries;
  }

  /** The rows that begin in this page. */
  public int rows() {
    return rowStarts == null ? entries : rowStarts.length;
  }

  /** The entry with which one of the {@link #rows} begins. After the last, it is their number. */
  public int startOf(int row) {
    return rowStarts == null ? row : row < rowStarts.length ? rowStarts[row] : entries;
  }

  public int repetition(int entry) {
    return repetitions.get(entry);
  }

  public int definition(int entry) {
    return definitions.get(entry);
  }

  public @Nullable Object get(int entry) {
    int place = places == null ? entry : places[entry];
    return place < 0 ? null : all.get(place);
  }

  /** A size that no value exceeds. */
  public long maxBytes() {
    return all.maxBytes();
  }

  private static int[] places(Levels definitions, int max, int[] places) {
    for (int entry = 0, next = 0; entry < places.length; entry++) {
      int present = ((definitions.get(entry) ^ max) - 1) >>> 31;
      places[entry] = next | (present - 1);
      next += present;
    }
    return places;
  }

  private static int[] starts(Levels repetitions, int[] starts) {
    for (int entry = 0, row = 0; row < starts.length; entry++) {
      if (repetitions.get(entry) == 0) {
        starts[row++] = entry;
      }
    }
    return starts;
  }
}
