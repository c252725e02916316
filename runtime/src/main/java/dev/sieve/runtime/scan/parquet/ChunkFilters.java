package dev.sieve.runtime.scan.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.pipeline.ValueSet;
import dev.sieve.runtime.scan.files.FileCache;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.parquet.page.ColumnPages;
import dev.sieve.runtime.scan.parquet.page.Thrift;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.ZoneBounds;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * What tells, without decoding its pages, which values one column of a row group may hold: its
 * statistics, its dictionary, its Bloom filter and the statistics of its pages.
 */
final class ChunkFilters {
  /** Testing an entry takes about as long as filtering this many rows. */
  private static final int ROWS_PER_ENTRY = 64;

  private static final int FEW_ENTRIES = 16;

  /** With the usual 1% of false positives, more keys would hardly ever all miss. */
  private static final int MAX_BLOOM_KEYS = 128;

  private static final int MAX_BLOOM_BYTES = 4 << 20;

  private final OpenFile file;
  private final ColumnChunk chunk;
  private final long rows;
  private final StoredBounds bounds;
  private final ColumnPages pages;
  private final Supplier<Optional<ColumnIndex>> pageIndex = Suppliers.memoize(this::readPageIndex);

  ChunkFilters(
      OpenFile file, ColumnChunk chunk, long rows, StoredBounds bounds, ColumnPages pages) {
    this.file = file;
    this.chunk = chunk;
    this.rows = rows;
    this.bounds = bounds;
    this.pages = pages;
  }

  boolean mayHold(ValueSet wanted) {
    ValueSet present = bounds.of(chunk.meta_data.statistics, rows);
    if (!wanted.meets(present)) {
      return false;
    } else if (wanted.isUnbounded() || (wanted.hasNull() && present.hasNull())) {
      return true;
    }
    DictionaryEntries entries =
        isAllDictionary() ? pages.smallDictionary(FEW_ENTRIES + rows / ROWS_PER_ENTRY) : null;
    if (entries != null) {
      return IntStream.range(0, entries.size()).anyMatch(i -> wanted.mayContain(entries.get(i)));
    }
    List<Object> keys = chunk.meta_data.bloom_filter_offset > 0 ? wanted.points() : null;
    return keys == null || keys.size() > MAX_BLOOM_KEYS || mayBeInBloomFilter(keys, present);
  }

  Chunk.Zone zone(long row) {
    ColumnIndex index = pageIndex.get().orElse(null);
    ColumnPages.Place page = pages.placeOf(row);
    long pageRows = page.endRow() - page.firstRow();
    if (index != null) {
      return new Chunk.Zone(page.endRow(), bounds.of(index, page.index(), pageRows));
    }
    Statistics own = pages.statistics(page);
    // A join or a top-N may have learnt more since the row group was begun.
    return own == null
        ? new Chunk.Zone(rows, bounds.of(chunk.meta_data.statistics, rows))
        : new Chunk.Zone(page.endRow(), bounds.of(own, pageRows));
  }

  /** What scans have found out about the parts of a page. */
  ZoneBounds boundsOf(ColumnPages.Place page) {
    Object key = List.of(file.keyOf(page.offset()), bounds.conversion());
    ZoneBounds known = FileCache.get(key, ZoneBounds.class);
    if (known == null) {
      known = new ZoneBounds(page.endRow() - page.firstRow());
      FileCache.put(key, known, known.bytes());
    }
    return known;
  }

  private Optional<ColumnIndex> readPageIndex() {
    int count = chunk.column_index_length > 0 ? pages.indexedPages() : 0;
    if (count < 2) {
      return Optional.empty();
    }
    ColumnIndex index = new ColumnIndex();
    Thrift.read(index, file, chunk.column_index_offset, chunk.column_index_length, origin());
    if (Stream.of(
            index.null_pages,
            index.min_values,
            index.max_values,
            index.null_counts,
            index.nan_counts)
        .anyMatch(list -> list != null && list.size() != count)) {
      throw origin().error("it is damaged: its page index does not match its pages");
    }
    return Optional.of(index);
  }

  /** A writer goes on with plain pages when its dictionary is full. */
  private boolean isAllDictionary() {
    ColumnMetaData meta = requireNonNull(chunk.meta_data);
    if (meta.encoding_stats != null && !meta.encoding_stats.isEmpty()) {
      return meta.encoding_stats.stream()
          .allMatch(
              pages ->
                  pages.page_type == PageType.DICTIONARY_PAGE
                      || pages.encoding == Encoding.RLE_DICTIONARY
                      || pages.encoding == Encoding.PLAIN_DICTIONARY);
    }
    return !meta.encodings.isEmpty()
        && meta.encodings.stream()
            .allMatch(
                encoding ->
                    encoding == Encoding.RLE_DICTIONARY
                        || encoding == Encoding.PLAIN_DICTIONARY
                        || encoding == Encoding.RLE
                        || encoding == Encoding.BIT_PACKED);
  }

  private boolean mayBeInBloomFilter(List<Object> keys, ValueSet present) {
    long offset = chunk.meta_data.bloom_filter_offset;
    BloomFilterHeader header = new BloomFilterHeader();
    long start = Thrift.read(header, file, offset, file.size() - offset, origin());
    if (!header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()
        || header.numBytes < BlockSplitBloomFilter.LOWER_BOUND_BYTES
        || header.numBytes > MAX_BLOOM_BYTES) {
      return true;
    }
    BlockSplitBloomFilter filter =
        new BlockSplitBloomFilter(file.read(start, header.numBytes).array());
    for (Object key : keys) {
      if (present.mayContain(key)) {
        Object stored = stored(key);
        if (stored == null || filter.findHash(filter.hash(stored))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A key as the writer hashed it, or null if several stored values may be equal to it. */
  private @Nullable Object stored(Object key) {
    Type physical = bounds.leaf().physical();
    DataType.Kind kind = bounds.leaf().type().kind();
    if (key instanceof BigDecimal number
        && (physical == Type.INT32 || physical == Type.INT64)
        && !bounds.leaf().julian()
        && bounds.conversion().isReversible()) {
      int scale = kind == DataType.Kind.DECIMAL ? bounds.leaf().type().scale() : 0;
      long word = bounds.conversion().reverse(number).movePointRight(scale).longValue();
      return physical == Type.INT32 ? (Object) (int) word : (Object) word;
    } else if (key instanceof String text && kind == DataType.Kind.TEXT) {
      // The replacement character stands for any bytes that are not UTF-8.
      return text.indexOf('\uFFFD') < 0 ? Binary.fromString(text) : null;
    }
    return key instanceof ByteString bytes && kind == DataType.Kind.BINARY
        ? Binary.fromConstantByteArray(bytes.getBytes())
        : null;
  }

  private Origin origin() {
    return bounds.conversion().origin();
  }
}
