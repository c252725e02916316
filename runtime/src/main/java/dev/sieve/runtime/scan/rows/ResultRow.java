package dev.sieve.runtime.scan.rows;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * The row at which a result set stands, in a copy of the last batch. Numbers stay in vectors, and
 * are boxed only if the caller asks for an object. Since it is a copy, it can be read while another
 * thread closes the query.
 */
public final class ResultRow {
  private final Field[] fields;
  private int position;
  private int size;
  private @Nullable Batch view;

  ResultRow(int width) {
    fields = new Field[width];
    for (int c = 0; c < width; c++) {
      fields[c] = new Field();
    }
  }

  public int width() {
    return fields.length;
  }

  public Field field(int column) {
    return fields[column];
  }

  /** Moves to the next row, unless this is the last of its batch. */
  public boolean advance() {
    if (position + 1 < size) {
      position++;
      return true;
    }
    return false;
  }

  /**
   * Stands on the batch of a loop over single rows, which shows the source's own row. That stays as
   * it is until the next row is asked for, and so is not copied.
   */
  void show(Batch row) {
    if (row != view) {
      view = row;
      size = 1;
      position = 0;
      for (int c = 0; c < fields.length; c++) {
        fields[c].type = ValueType.OBJECT;
        fields[c].shown = row.column(c);
      }
    }
  }

  /** Copies a batch, and stands at one of its positions. */
  void load(Batch batch, int at) {
    size = 0;
    view = null;
    for (int c = 0; c < fields.length; c++) {
      fields[c].load(batch.column(c), batch.rows(), batch.size());
    }
    size = batch.size();
    position = at;
  }

  /** One column of the row. */
  public final class Field {
    private final LongVector integers = new LongVector();
    private final LongVector floats = new LongVector(Column::readDoubles);
    private ValueType type = ValueType.OBJECT;
    private long[] words = integers.values();
    private byte[] nulls = integers.nulls();
    private @Nullable Object[] objects = new Object[1];

    private @Nullable Column shown;

    private Field() {}

    /** OBJECT, or the type of the {@link #word}. */
    public ValueType type() {
      return type;
    }

    public @Nullable Object get() {
      if (type == ValueType.OBJECT) {
        return shown == null ? objects[position] : shown.get(0);
      }
      return isNullWord() ? null : type.box(word());
    }

    public boolean isNullWord() {
      return nulls[position] != 0;
    }

    /** An integer, or the bits of a {@code double}. */
    public long word() {
      return words[position];
    }

    private void load(Column column, int[] rows, int count) {
      shown = null;
      if (count == 1) {
        type = ValueType.OBJECT;
        objects[0] = column.get(rows[0]);
        return;
      }
      type = column.type();
      switch (type) {
        case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> {
          LongVector vector = type.isFloatingPoint() ? floats : integers;
          vector.read(column, rows, count);
          words = vector.values();
          nulls = vector.nulls();
        }
        default -> {
          type = ValueType.OBJECT;
          // A new array is in the young generation, where a store costs the collector nothing.
          objects = new Object[count];
          column.readObjects(rows, count, objects, 0);
        }
      }
    }
  }
}
