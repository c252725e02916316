package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One Arrow array: a column of a record batch, or a dictionary.
 *
 * @param buffers every buffer of its layout, beginning with the validity bits
 * @param children the arrays of a nested type's fields
 * @param entries the dictionary, if the array holds indices
 */
public record ArrayData(
    long length,
    long nullCount,
    List<Region> buffers,
    List<ArrayData> children,
    @Nullable DictionaryEntries entries) {
  /** The array of a dictionary that has no entry. */
  public static final ArrayData EMPTY = new ArrayData(0, 0, List.of(), List.of(), null);

  /** Reads some rows in place. */
  public Column column(ColumnFormat format, Origin origin, long first, int count) {
    if (buffers.isEmpty()) {
      return Column.NULL;
    }
    Region validity = nullCount == 0 ? null : buffers.get(0);
    try {
      MappingGuard guard = guard();
      if (guard != null) {
        guard.checkMapped(origin);
      }
      Column column =
          format.read(
              new Slice(
                  origin, validity, buffers.subList(1, buffers.size()), children, first, count),
              entries);
      return guard == null || column == Column.NULL
          ? column
          : new MappedColumn(column, guard, origin);
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      throw origin.damaged(e);
    }
  }

  /** Whether two flat arrays are known to be the same. */
  public boolean hasSameBytes(ArrayData other) {
    return length == other.length
        && nullCount == other.nullCount
        && children.isEmpty()
        && buffers.size() == other.buffers.size()
        && IntStream.range(0, buffers.size())
            .allMatch(i -> buffers.get(i).hasSameBytes(other.buffers.get(i)));
  }

  /** The bytes of all its buffers. */
  public long bytes() {
    long bytes = 0;
    for (Region buffer : buffers) {
      bytes += buffer.length();
    }
    for (ArrayData child : children) {
      bytes += child.bytes();
    }
    return bytes;
  }

  /** A compressed array has a buffer in the mapping if compressing did not make that smaller. */
  private @Nullable MappingGuard guard() {
    for (Region buffer : buffers) {
      if (buffer.guard() != null && buffer.length() > 0) {
        return buffer.guard();
      }
    }
    for (ArrayData child : children) {
      MappingGuard guard = child.guard();
      if (guard != null) {
        return guard;
      }
    }
    return null;
  }
}
