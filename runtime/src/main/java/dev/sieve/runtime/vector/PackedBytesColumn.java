package dev.sieve.runtime.vector;

import org.jspecify.annotations.Nullable;

/**
 * Strings or binaries in one array. Row {@code r} is {@code data[starts[r]..ends[r])}, NULL or not.
 */
public final class PackedBytesColumn extends ArrayColumn {
  /** Copying a value on its own costs about as much as copying this many bytes in bulk. */
  private static final int BYTES_PER_COPY = 128;

  private final ValueType type;
  private final byte[] data;
  private final int[] starts;
  private final int[] ends;

  /** {@code nulls} has 1 for each NULL, and may be null if there is none. */
  public PackedBytesColumn(
      ValueType type, byte[] data, int[] starts, int[] ends, byte @Nullable [] nulls) {
    super(nulls);
    this.type = type;
    this.data = data;
    this.starts = starts;
    this.ends = ends;
  }

  @Override
  Object value(int row) {
    return type.box(data, starts[row], ends[row]);
  }

  @Override
  public void readBytes(int[] rows, int count, BytesVector into) {
    if (data.length <= (long) BYTES_PER_COPY * count) {
      int base = into.claim(data.length);
      System.arraycopy(data, 0, into.data(), base, data.length);
      int[] ownStarts = into.starts();
      int[] ownEnds = into.ends();
      for (int i = 0; i < count; i++) {
        ownStarts[i] = base + starts[rows[i]];
        ownEnds[i] = base + ends[rows[i]];
      }
    } else {
      for (int i = 0; i < count; i++) {
        into.set(i, data, starts[rows[i]], ends[rows[i]] - starts[rows[i]]);
      }
    }
    markNulls(rows, count, into);
  }

  @Override
  public long maxBytes() {
    return data.length;
  }

  @Override
  public long bytes(int[] rows, int count) {
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += ends[rows[i]] - starts[rows[i]];
    }
    return bytes;
  }

  @Override
  public ValueType type() {
    return type;
  }
}
