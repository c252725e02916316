package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.scan.arrow.column.ArrayData;
import dev.sieve.runtime.scan.arrow.column.ColumnFormat;
import dev.sieve.runtime.scan.arrow.column.DictionaryEntries;
import dev.sieve.runtime.scan.arrow.column.Origin;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A column that a scan reads.
 *
 * @param index its place in the Arrow schema
 * @param field its field there
 * @param format the format of its values, or of its dictionary's
 * @param position its place in the scan's batches
 */
public record ScanColumn(int index, Field field, ColumnFormat format, int position) {
  Origin origin(Origin input) {
    return input.column(String.valueOf(field.getName()));
  }

  /** Joins the column's array in one record batch with its dictionary, if it is encoded. */
  Chunk.Values values(ArrayData array, @Nullable DictionaryEntries entries, Origin origin) {
    DictionaryEncoding encoding = field.getDictionary();
    if (encoding == null
        && array.nullCount() != 0
        && !field.isNullable()
        && !array.buffers().isEmpty()) {
      throw origin.error("it holds NULLs, but its field is declared as not nullable");
    }
    return entries == null
        ? (first, count) -> array.column(format, origin, first, count)
        : (first, count) -> array.column(encoding.getIndexType(), entries, origin, first, count);
  }
}
