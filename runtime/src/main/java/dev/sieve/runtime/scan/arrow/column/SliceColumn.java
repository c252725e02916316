package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column that reads a {@link Slice} in place. It handles NULLs, and its subclass the values. */
abstract class SliceColumn extends Column {
  final Origin origin;
  private final @Nullable PackedBits validity;

  SliceColumn(Slice slice) {
    this.origin = slice.origin();
    Region bits = slice.validity();
    this.validity = bits == null ? null : new PackedBits(bits, slice.first(), slice.count());
  }

  /** The value of a row that is not NULL. */
  abstract Object value(int row);

  @Override
  public final @Nullable Object get(int row) {
    return isNull(row) ? null : value(row);
  }

  @Override
  public final void readNulls(int[] rows, int count, byte[] into) {
    if (validity == null) {
      Arrays.fill(into, 0, count, (byte) 0);
    } else {
      validity.readClear(rows, count, into);
    }
  }

  final boolean isNull(int row) {
    return validity != null && validity.get(row) == 0;
  }

  final void markNulls(int[] rows, int count, Vector keys) {
    if (validity != null) {
      validity.readClear(rows, count, keys.writeNulls());
    }
  }
}
