package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.ArrayRowColumn;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the rows of an {@code Enumerable} hold their fields. */
public sealed interface RowLayout {
  /** Presents the fields of these rows as columns, without reading them. */
  Column[] columns(@Nullable Object[] rows, Context context);

  /** A row is its only value. */
  record ScalarRows() implements RowLayout {
    @Override
    public Column[] columns(@Nullable Object[] rows, Context context) {
      return new Column[] {new ValueColumn(rows)};
    }
  }

  /** A row is an {@code Object[]}, of which operators read the {@code used} fields. */
  record ArrayRows(int width, List<Integer> used) implements RowLayout {
    @Override
    public Column[] columns(@Nullable Object[] rows, Context context) {
      Column[] columns = new Column[width];
      Arrays.fill(columns, Column.NULL);
      for (int field : used) {
        columns[field] = new ArrayRowColumn(rows, field);
      }
      return columns;
    }
  }

  /** A row is any other object. Its {@code primitive} fields are unboxed integers. */
  record ObjectRows(
      int width, List<Integer> used, Set<Integer> primitive, Context.Slot<FieldReader> reader)
      implements RowLayout {
    @Override
    public Column[] columns(@Nullable Object[] rows, Context context) {
      Column[] columns = new Column[width];
      Arrays.fill(columns, Column.NULL);
      for (int field : used) {
        columns[field] =
            new FieldColumn(rows, context.get(reader), field, primitive.contains(field));
      }
      return columns;
    }
  }
}
