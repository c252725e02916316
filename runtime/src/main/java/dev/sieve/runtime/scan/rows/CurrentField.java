package dev.sieve.runtime.scan.rows;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * One field of the row at which a source stands. A batch of one row is read before the next row is
 * asked for, so it needs no copy, and one such batch serves for all rows.
 */
final class CurrentField extends Column {
  private final Position position;
  private final FieldReader reader;
  private final int field;
  private final @Nullable ValueType integerType;
  private final Snapshots snapshots = new Snapshots();

  /** The class of the last value that could be passed on as it was. */
  private @Nullable Class<?> plain;

  /** Holds the row for all its fields. */
  static final class Position {
    @Nullable Object row;
  }

  CurrentField(Position position, FieldReader reader, int field, @Nullable ValueType integerType) {
    this.position = position;
    this.reader = reader;
    this.field = field;
    this.integerType = integerType;
  }

  /** A value that outlives the row. */
  @Override
  public @Nullable Object get(int row) {
    Object value =
        reader == FieldReader.ARRAYS
            ? ((Object[]) requireNonNull(position.row))[field]
            : reader.get(position.row, field);
    return value == null || value.getClass() == plain ? value : convert(value);
  }

  private @Nullable Object convert(Object value) {
    if (integerType == null
        ? Snapshots.isImmutable(value)
        : value instanceof Integer || value instanceof Long) {
      plain = value.getClass();
      return value;
    }
    return integerType == null ? snapshots.of(value) : integerType.box(LongVector.toLong(value));
  }
}
