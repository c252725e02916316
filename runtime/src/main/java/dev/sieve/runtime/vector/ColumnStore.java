package dev.sieve.runtime.vector;

/** A column on the heap that grows by copying from others, and so outlives their batches. */
public abstract class ColumnStore extends Column {
  /** Makes room for this many rows in all. */
  public abstract void resize(int capacity);

  /** Copies the selected rows to the places from {@code offset} on, for which there is room. */
  public abstract void write(int offset, Column from, int[] rows, int count);

  /** The bytes that each row of capacity takes. */
  public abstract int slotBytes();

  /** An estimate of the bytes that the written values take beyond their slots. */
  public long valueBytes() {
    return 0;
  }
}
