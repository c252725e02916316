package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.ArrayRowColumn;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of an {@code Enumerable} hold their fields.
 *
 * @param used the fields that operators read
 * @param integers the class of each used field that is an integer, a date or a time
 */
public record RowLayout(
    int width,
    List<Integer> used,
    Map<Integer, ValueType> integers,
    Function<Context, FieldReader> reader) {

  /** Rows that are {@code Object[]}s, whose values stay boxed. */
  public static RowLayout arrays(int width, List<Integer> used) {
    return new RowLayout(width, used, Map.of(), context -> FieldReader.ARRAYS);
  }

  /** Presents the fields of rows that will not change as columns, without reading them. */
  Column[] columns(@Nullable Object[] rows, FieldReader fields) {
    Column[] columns = Column.nulls(width);
    for (int field : used) {
      columns[field] =
          fields == FieldReader.ARRAYS
              ? new ArrayRowColumn(rows, field, true)
              : new FieldColumn(rows, fields, field);
    }
    return columns;
  }
}
