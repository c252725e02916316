package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scan.files.FileCache;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.table.DictionaryColumn;
import dev.sieve.runtime.scan.table.DictionaryEntries;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.DataType.Kind;
import dev.sieve.runtime.scan.types.Origin;
import dev.sieve.runtime.vector.Column;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads and decodes single pages of one column of a row group.
 *
 * @param convert is applied to the values, and for a dictionary to its entries
 */
public record PageReader(
    OpenFile file,
    ScanRun run,
    Leaf leaf,
    ColumnMetaData chunk,
    UnaryOperator<Column> convert,
    Origin origin) {

  /** A page's header, and the offset of the bytes that follow it. */
  record Header(PageHeader thrift, long body) {
    long end() {
      return body + thrift.compressed_page_size;
    }

    boolean isData() {
      return thrift.type == PageType.DATA_PAGE || thrift.type == PageType.DATA_PAGE_V2;
    }

    int entries() {
      return thrift.type == PageType.DATA_PAGE ? v1().num_values : v2().num_values;
    }

    Encoding encoding() {
      return requireNonNull(thrift.type == PageType.DATA_PAGE ? v1().encoding : v2().encoding);
    }

    DataPageHeader v1() {
      return requireNonNull(thrift.data_page_header, "a data page has no header");
    }

    DataPageHeaderV2 v2() {
      return requireNonNull(thrift.data_page_header_v2, "a data page has no header");
    }

    boolean usesDictionary() {
      return encoding() == Encoding.RLE_DICTIONARY || encoding() == Encoding.PLAIN_DICTIONARY;
    }
  }

  /** A value as statistics hold it, or null if it has the wrong length. */
  public static @Nullable Object plainValue(Leaf leaf, byte[] bytes, Origin origin) {
    boolean array = leaf.physical() == Type.BYTE_ARRAY;
    if (leaf.type().kind() == Kind.NULL
        || (array ? bytes.length == 0 : bytes.length != Math.max(1, leaf.width()))) {
      return null;
    }
    PageMemory memory = new PageMemory(size -> {});
    int gap = array ? Integer.BYTES : 0;
    PageBytes plain = memory.newBytes((long) gap + bytes.length);
    PageBytes.INTS.set(plain.data(), 0, bytes.length);
    System.arraycopy(bytes, 0, plain.data(), gap, bytes.length);
    return new ValueDecoder(leaf, memory, origin)
        .decode(Encoding.PLAIN, plain, 1)
        .slice(0, 1)
        .get(0);
  }

  /** The offset of the first page. Writers give 0 for a page that is not there. */
  long start() {
    long dictionary = chunk.dictionary_page_offset;
    return dictionary > 0 && (dictionary < chunk.data_page_offset || chunk.data_page_offset == 0)
        ? dictionary
        : chunk.data_page_offset;
  }

  Header header(long offset) {
    long left = start() + chunk.total_compressed_size - offset;
    checkArgument(offset >= start() && left > 0, "its pages hold fewer rows than its row group");
    PageHeader thrift = new PageHeader();
    Header header =
        new Header(thrift, Thrift.read(thrift, file, offset, file.size() - offset, origin));
    checkArgument(
        file.holds(header.body, thrift.compressed_page_size)
            && thrift.compressed_page_size <= chunk.total_compressed_size
            && thrift.uncompressed_page_size >= 0,
        "a page claims %s bytes",
        thrift.compressed_page_size);
    checkArgument(
        !header.isData() || (header.entries() >= 0 && header.entries() <= chunk.num_values),
        "a page claims more values than its row group has");
    return header;
  }

  DictionaryEntries dictionary(Header header, PageMemory memory) {
    int count = header.thrift.dictionary_page_header.num_values;
    checkArgument(count >= 0, "a dictionary of %s entries", count);
    PageBytes bytes = body(header, memory);
    return new DictionaryEntries(
        values(Encoding.PLAIN, bytes, count, memory).slice(0, count), count);
  }

  DataPage page(Header header, Supplier<DictionaryEntries> dictionary, PageMemory memory) {
    int entries = header.entries();
    int[] max = {leaf.maxRepetition(), leaf.maxDefinition()};
    Levels[] levels = new Levels[2];
    PageBytes rest;
    if (header.thrift.type == PageType.DATA_PAGE) {
      DataPageHeader v1 = header.v1();
      Encoding[] encodings = {v1.repetition_level_encoding, v1.definition_level_encoding};
      rest = body(header, memory);
      for (int i = 0; i < levels.length; i++) {
        boolean old = max[i] > 0 && encodings[i] != Encoding.RLE;
        PageBytes own =
            max[i] == 0 || old
                ? rest.take(((long) entries * Levels.width(max[i]) + 7) / Byte.SIZE)
                : rest.takeCounted();
        levels[i] =
            old
                ? Levels.ofBits(own, max[i], entries, memory)
                : Levels.ofRuns(own, max[i], entries, memory);
        rest = rest.after(own);
      }
    } else {
      DataPageHeaderV2 v2 = header.v2();
      int[] lengths = {v2.repetition_levels_byte_length, v2.definition_levels_byte_length};
      rest = body(header, memory);
      for (int i = 0; i < levels.length; i++) {
        levels[i] = Levels.ofRuns(rest.take(lengths[i]), max[i], entries, memory);
        rest = rest.drop(lengths[i]);
      }
    }
    PageBytes bytes = rest;
    IntFunction<PageValues> decoder =
        count ->
            header.usesDictionary()
                ? indices(bytes, count, dictionary.get(), memory)
                : values(header.encoding(), bytes, count, memory);
    return new DataPage(leaf, entries, levels[0], levels[1], decoder, memory);
  }

  private PageValues values(Encoding encoding, PageBytes bytes, int count, PageMemory memory) {
    if (leaf.type().kind() == Kind.NULL) {
      return (first, some) -> Column.NULL;
    }
    PageValues stored = new ValueDecoder(leaf, memory, origin).decode(encoding, bytes, count);
    return (first, some) -> convert.apply(stored.slice(first, some));
  }

  private PageValues indices(
      PageBytes bytes, int count, DictionaryEntries entries, PageMemory memory) {
    checkArgument(entries.size() > 0, "its values refer to an empty dictionary");
    Runs runs = Runs.of(bytes.drop(1), bytes.data()[bytes.start()], count, memory);
    return (first, some) ->
        new DictionaryColumn(new RunIndices(runs, first, entries.size(), origin), entries);
  }

  /** The bytes of a page, decompressed. */
  private PageBytes body(Header header, PageMemory memory) {
    Object key = file.keyOf(header.body);
    PageBytes body = FileCache.find(key, PageBytes.class, run);
    if (body != null) {
      memory.reserve(body.data().length);
      return body;
    }
    boolean v2 = header.thrift.type == PageType.DATA_PAGE_V2;
    if (chunk.codec == CompressionCodec.UNCOMPRESSED || (v2 && !header.v2().is_compressed)) {
      body = stored(header, memory);
    } else {
      // The second version leaves its levels uncompressed.
      long levels =
          v2
              ? (long) header.v2().repetition_levels_byte_length
                  + header.v2().definition_levels_byte_length
              : 0;
      PageMemory briefly = memory.part();
      body =
          Codecs.decompress(
              requireNonNull(chunk.codec),
              stored(header, briefly),
              levels,
              header.thrift.uncompressed_page_size,
              memory,
              origin);
      briefly.release();
    }
    FileCache.offer(key, body, body.data().length, run);
    return body;
  }

  private PageBytes stored(Header header, PageMemory memory) {
    PageBytes bytes = memory.newBytes(header.thrift.compressed_page_size);
    file.read(header.body, bytes.data(), bytes.length());
    file.checkNow();
    if (header.thrift.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(bytes.data(), 0, bytes.length());
      if ((int) crc.getValue() != header.thrift.crc) {
        throw origin.error(
            "it is damaged: the page at offset " + header.body + " does not match its checksum");
      }
    }
    return bytes;
  }
}
