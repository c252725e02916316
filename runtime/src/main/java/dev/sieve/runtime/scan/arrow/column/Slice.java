package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.scan.types.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some consecutive rows of one Arrow array.
 *
 * @param validity the array's validity bits, or null if it has no NULL
 * @param buffers the array's other buffers, in the order of Arrow's layout
 * @param children the arrays of a nested type's fields
 */
record Slice(
    Origin origin,
    @Nullable Region validity,
    List<Region> buffers,
    List<ArrayData> children,
    long first,
    int count) {
  /** The rows' words in the first buffer. */
  Words words(int width, boolean signed) {
    return new Words(buffers.get(0), width, signed, first, count);
  }

  /** The rows' bytes in the first buffer. */
  Region bytes(int width) {
    return buffers.get(0).part(Math.multiplyExact(first, width), (long) count * width);
  }
}
