package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.ColumnFormat;
import dev.sieve.runtime.scan.arrow.column.Region;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A column that a scan reads from Arrow's arrays.
 *
 * @param index its place in a record batch
 */
record ArrowColumn(int index, Field field, ColumnFormat format, Conversion conversion) {
  /** Keeps every buffer of a fixed width, at up to 32 bytes an entry, within one slice. */
  private static final int MAX_ENTRIES = Region.MAX_SLICE / 32 - 1;

  ArrowColumn(int index, Field field, Conversion conversion) {
    this(index, field, ArrowTypes.of(field).format(), conversion);
  }

  Origin origin() {
    return conversion.origin();
  }

  /** The column's array in one record batch. */
  Chunk.Values values(ArrayData array) {
    if (field.getDictionary() != null) {
      return (first, count) -> array.column(format, origin(), first, count);
    } else if (array.nullCount() != 0 && !field.isNullable() && !array.buffers().isEmpty()) {
      throw origin().error("it holds NULLs, but its field is declared as not nullable");
    }
    return (first, count) -> conversion.apply(array.column(format, origin(), first, count));
  }

  /** Joins the first array and the deltas of the dictionary of this column, or of a field in it. */
  @SuppressWarnings("ReferenceEquality")
  DictionaryEntries entries(Field encoded, List<ArrayData> parts) {
    ColumnFormat values = ArrowTypes.of(ArrowTypes.valuesOf(encoded)).format();
    List<Column> columns = new ArrayList<>();
    int[] starts = new int[parts.size()];
    int total = 0;
    for (ArrayData part : parts) {
      if (part.length() > MAX_ENTRIES - total) {
        throw origin().error("its dictionary has more than " + MAX_ENTRIES + " entries");
      }
      if (part.length() > 0) {
        starts[columns.size()] = total;
        columns.add(part.column(values, origin(), 0, (int) part.length()));
        total += (int) part.length();
      }
    }
    Column all = columns.size() == 1 ? columns.get(0) : new Joined(columns, starts);
    return new DictionaryEntries(encoded == field ? conversion.apply(all) : all, total);
  }

  private static final class Joined extends Column {
    private final List<Column> parts;
    private final int[] starts;

    Joined(List<Column> parts, int[] starts) {
      this.parts = parts;
      this.starts = starts;
    }

    @Override
    public @Nullable Object get(int row) {
      int found = Arrays.binarySearch(starts, 0, parts.size(), row);
      int part = found >= 0 ? found : -found - 2;
      return parts.get(part).get(row - starts[part]);
    }
  }
}
