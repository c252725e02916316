package dev.sieve.runtime.scan.arrow.column;

import dev.sieve.runtime.vector.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * One Arrow array: a column of a record batch, or a dictionary.
 *
 * @param buffers every buffer of its layout, beginning with the validity bits
 */
public record ArrayData(long length, long nullCount, List<Region> buffers) {
  /** The array of a dictionary that has no entry. */
  public static final ArrayData EMPTY = new ArrayData(0, 0, List.of());

  /** Reads some rows in place. */
  public Column column(ColumnFormat format, Origin origin, long first, int count) {
    return column(format::read, origin, first, count);
  }

  /** Reads some rows of this array of indices, in place, as the entries that they stand for. */
  public Column column(
      ArrowType.Int indexType, DictionaryEntries entries, Origin origin, long first, int count) {
    return column(slice -> DictionaryColumn.of(slice, indexType, entries), origin, first, count);
  }

  private Column column(Function<Slice, Column> reader, Origin origin, long first, int count) {
    if (buffers.isEmpty()) {
      return Column.NULL;
    }
    Region validity = nullCount == 0 ? null : buffers.get(0);
    try {
      Column column =
          reader.apply(
              new Slice(origin, validity, buffers.subList(1, buffers.size()), first, count));
      MappingGuard guard = guard();
      return guard == null || column == Column.NULL
          ? column
          : new MappedColumn(column, guard, origin);
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      throw origin.damaged(e);
    }
  }

  public boolean hasSameBytes(ArrayData other) {
    return length == other.length
        && nullCount == other.nullCount
        && buffers.size() == other.buffers.size()
        && IntStream.range(0, buffers.size())
            .allMatch(i -> buffers.get(i).hasSameBytes(other.buffers.get(i)));
  }

  /** A compressed array has a buffer in the mapping if compressing did not make that smaller. */
  private @Nullable MappingGuard guard() {
    for (Region buffer : buffers) {
      if (buffer.guard() != null && buffer.length() > 0) {
        return buffer.guard();
      }
    }
    return null;
  }
}
