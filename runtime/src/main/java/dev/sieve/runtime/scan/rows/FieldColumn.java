package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** One field of rows that a {@link FieldReader} reads. */
final class FieldColumn extends Column {
  private final @Nullable Object[] records;
  private final FieldReader reader;
  private final int field;

  FieldColumn(@Nullable Object[] records, FieldReader reader, int field) {
    this.records = records;
    this.reader = reader;
    this.field = field;
  }

  @Override
  public @Nullable Object get(int row) {
    return reader.get(records[row], field);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    if (!reader.isPrimitive(field)) {
      super.readLongs(rows, count, into);
      return;
    }
    long[] values = into.values();
    for (int i = 0; i < count; i++) {
      values[i] = reader.getLong(records[rows[i]], field);
    }
  }

  @Override
  public boolean isHeldByHost() {
    return true;
  }
}
