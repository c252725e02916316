package dev.sieve.runtime.scan.table;

import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.scan.types.Widening;

/**
 * A column that a scan reads.
 *
 * @param index its place among the table's fields
 * @param field the column as the query was planned for it
 * @param exactScale see {@link Conversion}
 * @param position its place in the scan's batches
 */
public record ScanColumn(int index, DataField field, int exactScale, int position) {
  /** Whether the plan is right for the values of a stored column. */
  public boolean canShow(DataField stored) {
    return Widening.holds(field.type(), stored.type()) && (field.nullable() || !stored.nullable());
  }

  /** The conversion to this column from the type in which an input stores it. */
  public Conversion from(DataType stored, Origin input) {
    int scale = field.type().finerDigits() > 0 ? exactScale : 0;
    return new Conversion(stored, field.type(), scale, input.column(field.name()));
  }
}
