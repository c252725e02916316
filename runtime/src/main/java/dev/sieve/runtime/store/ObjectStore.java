package dev.sieve.runtime.store;

import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import org.jspecify.annotations.Nullable;

/**
 * Stores references to values of any type, and counts the size of those that the host is not known
 * to hold.
 */
final class ObjectStore extends ColumnStore {
  private final ObjectSizes sizes = new ObjectSizes();
  private Object[][] pages = new Object[0][];
  private int size;
  private long valueBytes;
  private long longest;
  private boolean heldByHost = true;

  @Override
  public void append(Column from, int[] rows, int count) {
    // One bulk copy into an old array costs the collector less than a store per value.
    @Nullable Object[] read = new Object[count];
    from.readObjects(rows, count, read, 0);
    pages = Pages.grow(pages, size, size + count, Object[]::new);
    Pages.write(read, count, pages, size);
    size += count;
    if (from.isHeldByHost()) {
      longest = UNKNOWN_BYTES;
    } else {
      heldByHost = false;
      count(read);
    }
  }

  /** Rows that share a value, as a join or a constant makes them, mostly follow each other. */
  private void count(@Nullable Object[] values) {
    Object previous = null;
    for (Object value : values) {
      if (value != previous) {
        longest = Math.max(longest, ObjectSizes.ofContents(value));
        valueBytes += sizes.add(value);
      }
      previous = value;
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes(long rows) {
    return Pages.capacity(rows) * ObjectSizes.REFERENCE + valueBytes;
  }

  @Override
  public @Nullable Object get(int row) {
    return pages[row >>> Pages.SHIFT][row & Pages.MASK];
  }

  @Override
  public void readLongs(int[] rows, int count, LongVector into) {
    for (int i = 0; i < count; i++) {
      into.setInteger(i, get(rows[i]));
    }
  }

  @Override
  public void readObjects(int[] rows, int count, @Nullable Object[] into, int offset) {
    for (int i = 0; i < count; i++) {
      into[offset + i] = get(rows[i]);
    }
  }

  @Override
  public long maxBytes() {
    return longest;
  }

  @Override
  long boxedBytes() {
    return valueBytes;
  }

  @Override
  public boolean isHeldByHost() {
    return heldByHost;
  }
}
