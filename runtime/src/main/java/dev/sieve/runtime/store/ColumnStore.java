package dev.sieve.runtime.store;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;

/**
 * A column on the heap that grows by copying from others, and so outlives their batches. One thread
 * fills it. Any number may then read it.
 */
public abstract class ColumnStore extends Column {
  ColumnStore() {}

  /**
   * An empty store that keeps values as this column holds them. It takes any column of the same SQL
   * type.
   */
  public static ColumnStore like(Column column) {
    Encoding encoding = column.encoding();
    return encoding != null && encoding.size() <= DictionaryStore.MAX_ENTRIES
        ? new DictionaryStore(of(column.type()))
        : of(column.type());
  }

  public static ColumnStore of(ValueType type) {
    return switch (type) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> new WordStore(type);
      case DECIMAL -> new DecimalStore();
      case TEXT, BINARY -> new BytesStore(type);
      case OBJECT -> new ObjectStore();
    };
  }

  /** Copies the selected rows to the end. */
  public abstract void append(Column from, int[] rows, int count);

  public abstract int size();

  /**
   * The bytes that the store takes with the values that it has, once there are slots for so many
   * rows.
   */
  public abstract long bytes(long rows);

  /** The part of {@link #bytes} that is boxed values, which others may hold too. */
  long boxedBytes() {
    return 0;
  }
}
