package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs, each as an array of its fields. */
final class StructColumn extends SliceColumn {
  /** About what a boxed field takes beyond its own bytes. */
  private static final int FIELD_BYTES = 24;

  private final Column[] fields;

  StructColumn(Slice slice, List<ColumnFormat> formats) {
    super(slice);
    this.fields = new Column[formats.size()];
    Arrays.setAll(
        fields,
        i -> slice.children().get(i).column(formats.get(i), origin, slice.first(), slice.count()));
  }

  @Override
  Object value(int row) {
    @Nullable Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields[i].get(row);
    }
    return values;
  }

  @Override
  public long bytes(int[] rows, int count) {
    long bytes = (long) count * fields.length * FIELD_BYTES;
    for (Column field : fields) {
      bytes += field.bytes(rows, count);
    }
    return bytes;
  }
}
