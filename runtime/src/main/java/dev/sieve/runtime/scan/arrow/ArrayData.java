package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One Arrow array: a column of a record batch, or a dictionary.
 *
 * @param buffers every buffer of its layout, beginning with the validity bits
 */
record ArrayData(long length, long nullCount, List<Region> buffers) {
  /** The array of a dictionary that has no entry. */
  static final ArrayData EMPTY = new ArrayData(0, 0, List.of());

  /** Reads some rows in place. */
  Column column(Function<Slice, Column> reader, Origin origin, long first, int count) {
    if (buffers.isEmpty()) {
      return Column.NULL;
    }
    Region validity = nullCount == 0 ? null : buffers.get(0);
    try {
      return reader.apply(
          new Slice(origin, validity, buffers.subList(1, buffers.size()), first, count));
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      throw origin.damaged(e);
    }
  }

  boolean hasSameBytes(ArrayData other) {
    return length == other.length
        && nullCount == other.nullCount
        && buffers.size() == other.buffers.size()
        && IntStream.range(0, buffers.size())
            .allMatch(i -> buffers.get(i).hasSameBytes(other.buffers.get(i)));
  }
}
