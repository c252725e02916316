package dev.sieve.runtime.scan.parquet;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.sieve.runtime.scan.files.FileIndex;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.parquet.page.ColumnPages;
import dev.sieve.runtime.scan.parquet.page.Leaf;
import dev.sieve.runtime.scan.parquet.page.PageReader;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.ScanMemory;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.Conversion;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** A file's schema and its row groups, each of which a scan reads as one chunk. */
final class Footer implements FileIndex {
  private final FileMetaData thrift;
  private final SchemaReader.Columns columns;
  private final List<RowGroup> groups;
  private final long bytes;
  private final long rows;

  Footer(FileMetaData thrift, long bytes, Origin origin) {
    this.thrift = thrift;
    this.columns = SchemaReader.read(thrift, origin);
    // Arrow's and Spark's own schemas, which are kept here, can be large.
    thrift.unsetKey_value_metadata();
    this.bytes = bytes;
    thrift.row_groups.forEach(group -> check(group, origin));
    this.groups = thrift.row_groups.stream().filter(group -> group.num_rows > 0).toList();
    this.rows = groups.stream().mapToLong(group -> group.num_rows).reduce(0, Math::addExact);
  }

  @Override
  public List<DataField> fields() {
    return columns.fields();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public Chunk.Cursor open(OpenFile file, List<FileColumn> read, ScanRun run) {
    Iterator<RowGroup> rest = groups.iterator();
    return new Chunk.Cursor() {
      @Override
      public @Nullable Chunk next() {
        return rest.hasNext() ? chunk(rest.next(), file, read, run) : null;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public @Nullable Summary summary(FileColumn column) {
    Shape shape = columns.shapes().get(column.index());
    if (!shape.children().isEmpty() || shape.leaves().isEmpty()) {
      return null;
    }
    StoredBounds bounds = new StoredBounds(thrift, shape.leaves().get(0), column.conversion());
    DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
    long nulls = 0;
    for (RowGroup group : groups) {
      ColumnMetaData chunk = group.columns.get(shape.leaves().get(0).index()).meta_data;
      if (chunk == null || chunk.statistics == null) {
        return null;
      }
      nulls += Math.max(0, chunk.statistics.null_count);
      for (Range<Comparable<Object>> range : bounds.of(chunk.statistics, group.num_rows).ranges()) {
        if (range.hasLowerBound() && range.hasUpperBound()) {
          Stream.<Object>of(range.lowerEndpoint(), range.upperEndpoint())
              .filter(end -> end instanceof Number n && Double.isFinite(n.doubleValue()))
              .forEach(end -> ends.accept(((Number) end).doubleValue()));
        }
      }
    }
    return new Summary(
        nulls, ends.getCount() == 0 ? null : Range.closed(ends.getMin(), ends.getMax()));
  }

  private Chunk chunk(RowGroup group, OpenFile file, List<FileColumn> read, ScanRun run) {
    ScanMemory memory = run.newMemory();
    List<Chunk.Values> values = new ArrayList<>(read.size());
    long size = 0;
    for (FileColumn column : read) {
      Shape shape = columns.shapes().get(column.index());
      Conversion conversion = column.conversion();
      boolean flat = shape.children().isEmpty();
      List<ColumnPages> leaves = new ArrayList<>();
      for (Leaf leaf : shape.leaves()) {
        ColumnChunk chunk = readable(group.columns.get(leaf.index()), conversion.origin());
        UnaryOperator<Column> convert = flat ? conversion::apply : UnaryOperator.identity();
        leaves.add(
            new ColumnPages(
                new PageReader(file, run, leaf, chunk.meta_data, convert, conversion.origin()),
                chunk,
                group.num_rows,
                memory));
        size = LongMath.saturatedAdd(size, Math.max(0, chunk.meta_data.total_uncompressed_size));
      }
      if (flat) {
        Leaf leaf = shape.leaves().get(0);
        ColumnPages pages = leaves.get(0);
        StoredBounds bounds = new StoredBounds(thrift, leaf, conversion);
        values.add(
            new FlatValues(
                leaf,
                pages,
                new ChunkFilters(
                    file, group.columns.get(leaf.index()), group.num_rows, bounds, pages)));
      } else {
        values.add(new NestedValues(shape, leaves, conversion));
      }
    }
    return new Chunk(group.num_rows, size, true, values, file, memory);
  }

  private static ColumnChunk readable(ColumnChunk chunk, Origin origin) {
    if (chunk.crypto_metadata != null) {
      throw ParquetFormat.encrypted(origin);
    } else if (!Strings.isNullOrEmpty(chunk.file_path)) {
      throw origin.error("its values are in another file, " + chunk.file_path);
    } else if (chunk.meta_data == null) {
      throw origin.error("it is damaged: a row group does not describe the column");
    }
    return chunk;
  }

  /** A count of rows is answered from the footer alone, so the columns must bear it out. */
  private void check(RowGroup group, Origin origin) {
    boolean sound = group.num_rows >= 0 && group.columns.size() == columns.leaves();
    for (int i = 0; sound && i < columns.shapes().size(); i++) {
      for (Leaf leaf : columns.shapes().get(i).leaves()) {
        ColumnMetaData chunk = group.columns.get(leaf.index()).meta_data;
        sound &=
            chunk == null
                || (chunk.type == leaf.physical()
                    && (chunk.num_values == group.num_rows || leaf.maxRepetition() > 0));
      }
    }
    if (!sound) {
      throw origin.error("it is damaged: a row group does not match its columns");
    }
  }
}
