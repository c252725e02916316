package dev.sieve.runtime.scan.rows;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** One field of rows that a {@link FieldReader} reads. */
final class FieldColumn extends Column {
  private final @Nullable Object[] records;
  private final FieldReader reader;
  private final int field;
  private final boolean primitive;

  FieldColumn(@Nullable Object[] records, FieldReader reader, int field, boolean primitive) {
    this.records = records;
    this.reader = reader;
    this.field = field;
    this.primitive = primitive;
  }

  @Override
  public @Nullable Object get(int row) {
    return reader.get(requireNonNull(records[row]), field);
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    if (!primitive) {
      super.readLongs(rows, count, into);
      return;
    }
    long[] values = into.values();
    for (int i = 0; i < count; i++) {
      values[i] = reader.getLong(requireNonNull(records[rows[i]]), field);
    }
  }
}
