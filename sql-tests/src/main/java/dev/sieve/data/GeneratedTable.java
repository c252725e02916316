package dev.sieve.data;

import com.google.common.collect.Lists;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are made as they are read, so that it need not fit in the heap. Each pass
 * gives the same rows, in the form that {@link HeapTable} describes.
 */
public record GeneratedTable(RelProtoDataType rowType, Iterable<@Nullable Object[]> rows) {
  /** Makes one row. */
  @FunctionalInterface
  public interface RowMaker {
    @Nullable Object[] row(int index, SplittableRandom random);
  }

  /**
   * A table of seeded random rows, with the columns given as {@link HeapTable#rowType} takes them.
   */
  public static GeneratedTable seeded(String columns, int size, RowMaker maker) {
    return new GeneratedTable(
        HeapTable.rowType(columns),
        () -> {
          SplittableRandom random = new SplittableRandom(31L * columns.hashCode() + size);
          return IntStream.range(0, size).mapToObj(index -> maker.row(index, random)).iterator();
        });
  }

  public HeapTable onHeap() {
    return HeapTable.of(rowType, Lists.newArrayList(rows));
  }
}
