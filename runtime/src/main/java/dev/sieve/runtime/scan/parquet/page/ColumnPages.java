package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.ScanMemory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one column of a row group, which any thread may ask for in any order. They are found
 * by the offset index, or else by going from header to header. A page is decoded when it is first
 * needed, and kept for as long as it is the latest or a batch has it.
 */
public final class ColumnPages {
  private final PageReader reader;
  private final ColumnChunk chunk;
  private final long rows;
  private final ScanMemory memory;
  private final List<Place> places = new ArrayList<>();
  private boolean started;
  private boolean indexed;

  /** Where the search for pages has got to. */
  private long nextOffset;

  private long entriesFound;

  private PageReader.@Nullable Header firstHeader;
  private @Nullable DictionaryEntries dictionary;
  private @Nullable Loaded latest;

  private record Loaded(DataPage page, PageMemory memory) {}

  /** Where a page lies, and the rows that begin in it. */
  public static final class Place {
    private final int index;
    private final long offset;
    private final long firstRow;
    private long endRow = -1;
    private PageReader.@Nullable Header header;
    private WeakReference<DataPage> page = new WeakReference<>(null);

    private Place(int index, long offset, long firstRow) {
      this.index = index;
      this.offset = offset;
      this.firstRow = firstRow;
    }

    public int index() {
      return index;
    }

    public long offset() {
      return offset;
    }

    public long firstRow() {
      return firstRow;
    }

    public long endRow() {
      return endRow;
    }
  }

  public ColumnPages(PageReader reader, ColumnChunk chunk, long rows, ScanMemory memory) {
    this.reader = reader;
    this.chunk = chunk;
    this.rows = rows;
    this.memory = memory;
  }

  /** The page in which a row begins. */
  public Place placeOf(long row) {
    return guarded(
        () -> {
          start();
          while (places.isEmpty() || Iterables.getLast(places).endRow <= row) {
            findNext();
          }
          int low = 0;
          for (int high = places.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (places.get(middle).endRow <= row) {
              low = middle + 1;
            } else {
              high = middle;
            }
          }
          return places.get(low);
        });
  }

  /** The next page, or null at the end. */
  public @Nullable Place after(Place place) {
    return guarded(
            () -> {
              while (!indexed
                  && place.index + 1 == places.size()
                  && entriesFound < reader.chunk().num_values) {
                findNext();
              }
              return places.subList(place.index + 1, places.size()).stream().findFirst();
            })
        .orElse(null);
  }

  /** The pages in the offset index, each of which begins with a row, or 0 if there is none. */
  public int indexedPages() {
    return guarded(
        () -> {
          start();
          return indexed ? places.size() : 0;
        });
  }

  public DataPage load(Place place) {
    return guarded(
        () -> {
          DataPage page = place.page.get();
          if (page == null) {
            if (latest != null) {
              latest.memory.release();
              latest = null;
            }
            PageMemory own = newMemory();
            page = reader.page(header(place), this::dictionary, own);
            latest = new Loaded(page, own);
            checkArgument(
                place.endRow < 0 || page.rows() == place.endRow - place.firstRow,
                "a page has other rows than the offset index says");
            place.page = new WeakReference<>(page);
          }
          return page;
        });
  }

  /**
   * About the bytes of one of a page's values, by their average or by the longest in the
   * dictionary. It is -1 if the page must be decoded to tell.
   */
  public long valueBytes(Place place) {
    return guarded(
        () -> {
          PageReader.Header header = header(place);
          long size = header.thrift().uncompressed_page_size;
          if (header.usesDictionary()) {
            return dictionary().longest();
          }
          return size > Chunk.SMALL_PAGE || header.encoding() == Encoding.DELTA_BYTE_ARRAY
              ? -1
              : size / Math.max(1, header.entries()) + 1;
        });
  }

  public boolean usesDictionary(Place place) {
    return guarded(() -> header(place).usesDictionary());
  }

  /** The statistics in a page's header, where writers put them that write no page index. */
  public @Nullable Statistics statistics(Place place) {
    PageReader.Header header = guarded(() -> header(place));
    return header.thrift().type == PageType.DATA_PAGE
        ? header.v1().statistics
        : header.v2().statistics;
  }

  /** The dictionary, if it has at most so many entries. */
  public @Nullable DictionaryEntries smallDictionary(long maxEntries) {
    boolean small =
        guarded(
            () ->
                firstHeader().thrift().type == PageType.DICTIONARY_PAGE
                    && firstHeader().thrift().dictionary_page_header.num_values <= maxEntries);
    return small ? guarded(this::dictionary) : null;
  }

  private void start() {
    if (started) {
      return;
    }
    nextOffset = reader.start();
    if (chunk.offset_index_length > 0) {
      OffsetIndex index = new OffsetIndex();
      Thrift.read(
          index,
          reader.file(),
          chunk.offset_index_offset,
          chunk.offset_index_length,
          reader.origin());
      useIndex(index.page_locations);
    }
    started = true;
  }

  private void useIndex(List<PageLocation> locations) {
    List<Place> found = new ArrayList<>();
    for (int i = 0; i < locations.size(); i++) {
      Place place = new Place(i, locations.get(i).offset, locations.get(i).first_row_index);
      place.endRow = i + 1 < locations.size() ? locations.get(i + 1).first_row_index : rows;
      if (place.firstRow >= place.endRow || (i == 0 && place.firstRow != 0)) {
        // Some writers let a list run over the end of an indexed page.
        return;
      }
      found.add(place);
    }
    places.addAll(found);
    indexed = !found.isEmpty();
  }

  private void findNext() {
    PageReader.Header header =
        nextOffset == reader.start() ? firstHeader() : reader.header(nextOffset);
    if (header.isData() && header.entries() > 0) {
      Place place =
          new Place(
              places.size(), nextOffset, places.isEmpty() ? 0 : Iterables.getLast(places).endRow);
      place.header = header;
      place.endRow =
          place.firstRow
              + (reader.leaf().maxRepetition() == 0 ? header.entries() : load(place).rows());
      checkArgument(place.endRow <= rows, "its pages hold more rows than its row group");
      places.add(place);
      entriesFound += header.entries();
    }
    nextOffset = header.end();
  }

  private PageReader.Header header(Place place) {
    if (place.header == null) {
      PageReader.Header header = reader.header(place.offset);
      checkArgument(header.isData(), "the offset index points to a %s", header.thrift().type);
      place.header = header;
    }
    return place.header;
  }

  private PageReader.Header firstHeader() {
    if (firstHeader == null) {
      firstHeader = reader.header(reader.start());
    }
    return firstHeader;
  }

  private DictionaryEntries dictionary() {
    if (dictionary == null) {
      checkArgument(
          firstHeader().thrift().type == PageType.DICTIONARY_PAGE, "it has no dictionary");
      dictionary = reader.dictionary(firstHeader(), newMemory());
    }
    return dictionary;
  }

  private PageMemory newMemory() {
    return new PageMemory(bytes -> memory.add(bytes, reader.origin()));
  }

  private synchronized <T> T guarded(Supplier<T> read) {
    try {
      return read.get();
    } catch (RuntimeException e) {
      throw reader.file().explain(e, reader.origin());
    }
  }
}
