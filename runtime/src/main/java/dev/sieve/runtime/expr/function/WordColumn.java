package dev.sieve.runtime.expr.function;

import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.DoubleColumn;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * An argument or the result of a {@link WordCall}, by position. Generated code calls the public
 * methods by name. They are so small that the JIT compiles them into it, and then drops the boxes.
 */
public final class WordColumn extends Column {
  private static final Values BLANK = Values.of(Column.NULL);

  private final ValueType type;
  private final boolean floating;
  private final LongVector vector;

  private WordColumn(ValueType type, LongVector.Reader reader) {
    this.type = type;
    this.floating = type.isFloatingPoint();
    this.vector = new LongVector(reader);
  }

  static WordColumn argument(ValueType type) {
    return new WordColumn(type, type.isFloatingPoint() ? Column::readDoubles : Column::readLongs);
  }

  static WordColumn result(ValueType type) {
    return new WordColumn(type, (column, rows, count, into) -> {});
  }

  void read(Values values, int count) {
    values.readInto(vector, count);
  }

  /** Makes room for so many results. */
  void clear(int count) {
    read(BLANK, count);
  }

  /** The results, as a column that reads in bulk. */
  Column finish() {
    byte[] nulls = vector.hasNulls() ? vector.nulls() : null;
    return floating
        ? new DoubleColumn(type, vector.values(), nulls)
        : new LongColumn(type, vector.values(), nulls);
  }

  @Override
  public @Nullable Object get(int row) {
    return isNull(row) ? null : type.box(getLong(row));
  }

  public boolean isNull(int row) {
    return vector.nulls()[row] != 0;
  }

  public int getInt(int row) {
    return (int) getLong(row);
  }

  public long getLong(int row) {
    return vector.values()[row];
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  /** Returns this column, since generated code must return something. */
  public WordColumn set(int row, @Nullable Number value) {
    if (value == null) {
      vector.setNull(row);
    } else {
      vector.values()[row] =
          floating ? Double.doubleToRawLongBits(value.doubleValue()) : value.longValue();
    }
    return this;
  }
}
