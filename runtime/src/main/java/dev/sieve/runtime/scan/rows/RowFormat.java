package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.expr.RowExpression;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows that Calcite's operators take. It is part of a prepared plan, and so immutable.
 */
@FunctionalInterface
public interface RowFormat {
  /** A row is its only value. */
  RowFormat SCALAR = new Plain(1, context -> (columns, row) -> columns[0].get(row));

  Maker open(Context context);

  /** A format whose rows are just the first columns of a batch. */
  record Plain(int width, RowFormat format) implements RowFormat {
    @Override
    public Maker open(Context context) {
      return format.open(context);
    }
  }

  /** Makes the rows of one run. */
  @FunctionalInterface
  interface Maker {
    @Nullable Object make(Column[] columns, int row);
  }

  /** A row is an {@code Object[]} of the first columns. */
  static RowFormat array(int width) {
    return new Plain(
        width,
        context ->
            (columns, row) -> {
              @Nullable Object[] fields = new Object[width];
              for (int c = 0; c < width; c++) {
                fields[c] = columns[c].get(row);
              }
              return fields;
            });
  }

  /** Generated code makes a row. */
  static RowFormat of(RowExpression code) {
    return context -> code.open(context)::apply;
  }
}
