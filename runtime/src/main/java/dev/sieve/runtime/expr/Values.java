package dev.sieve.runtime.expr;

import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * An expression's values for a batch: that of position {@code i} is in row {@code rows[i]} of the
 * column. An input column is so passed on without being read.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a selection is an array.
public record Values(Column column, int[] rows) {
  /** The values of a column that is indexed by position. */
  public static Values of(Column byPosition) {
    return new Values(byPosition, Batch.ALL);
  }

  /**
   * These values, for rows that share them. A copy has each once for every row.
   *
   * @throws OversizedBatch if that copy would be too large
   */
  public Values bounded(int count) {
    if (column.maxBytes() * count > Batch.MAX_BYTES) {
      OversizedBatch.check(column.bytes(rows, count), count);
    }
    return this;
  }

  /** Whether the values are Java objects already. */
  public boolean isBoxed() {
    return column.type() == ValueType.OBJECT;
  }

  public void readInto(Vector vector, int count) {
    vector.read(column, rows, count);
  }

  public @Nullable Object[] objects(int count) {
    @Nullable Object[] objects = new Object[count];
    column.readObjects(rows, count, objects, 0);
    return objects;
  }

  /** The values as a column that is indexed by position. */
  public Column byPosition(int count) {
    return rows == Batch.ALL ? column : new Gather(rows, count, false).apply(column);
  }
}
