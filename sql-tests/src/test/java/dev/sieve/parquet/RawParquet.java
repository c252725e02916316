package dev.sieve.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes what DuckDB does not: small pages with checksums and a page index, and statistics of any
 * kind. A file has one row group of plain, uncompressed columns without NULLs.
 */
final class RawParquet {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<SchemaElement> schema = new ArrayList<>();
  private final List<ColumnChunk> chunks = new ArrayList<>();
  private long rows;

  RawParquet() {
    out.writeBytes("PAR1".getBytes(UTF_8));
  }

  static byte[] plain(long value) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }

  static byte[] plain(double value) {
    return plain(Double.doubleToRawLongBits(value));
  }

  static SchemaElement element(String name, Type type) {
    return new SchemaElement(name).setType(type).setRepetition_type(FieldRepetitionType.REQUIRED);
  }

  /** Adds a column whose pages have their first and last values for bounds. */
  RawParquet sorted(SchemaElement element, List<byte[]> values, int pageRows) throws IOException {
    return add(element, values, pageRows, null);
  }

  RawParquet column(SchemaElement element, Statistics statistics, byte[]... values)
      throws IOException {
    return add(element, List.of(values), values.length, statistics);
  }

  byte[] toBytes(Consumer<FileMetaData> change) throws IOException {
    FileMetaData footer =
        new FileMetaData(1, new ArrayList<>(schema), rows, List.of(new RowGroup(chunks, 0, rows)));
    footer.schema.add(0, new SchemaElement("root").setNum_children(schema.size()));
    footer.setColumn_orders(
        Collections.nCopies(schema.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    change.accept(footer);
    int start = out.size();
    Util.writeFileMetaData(footer, out);
    out.write(plain((long) out.size() - start), 0, 4);
    out.writeBytes("PAR1".getBytes(UTF_8));
    return out.toByteArray();
  }

  void write(Path file, Consumer<FileMetaData> change) throws IOException {
    Files.write(file, toBytes(change));
  }

  private RawParquet add(
      SchemaElement element, List<byte[]> values, int pageRows, Statistics statistics)
      throws IOException {
    int start = out.size();
    OffsetIndex offsets = new OffsetIndex(new ArrayList<>());
    ColumnIndex bounds = new ColumnIndex().setBoundary_order(BoundaryOrder.ASCENDING);
    long row = 0;
    for (List<byte[]> page : Lists.partition(values, pageRows)) {
      int offset = out.size();
      writePage(element.type, page, statistics == null);
      offsets.addToPage_locations(new PageLocation(offset, out.size() - offset, row));
      bounds.addToNull_pages(false);
      bounds.addToMin_values(ByteBuffer.wrap(page.get(0)));
      bounds.addToMax_values(ByteBuffer.wrap(Iterables.getLast(page)));
      row += page.size();
    }
    int size = out.size() - start;
    ColumnChunk chunk =
        new ColumnChunk(0)
            .setMeta_data(
                new ColumnMetaData(
                        element.type,
                        List.of(Encoding.PLAIN),
                        List.of(element.name),
                        CompressionCodec.UNCOMPRESSED,
                        row,
                        size,
                        size,
                        start)
                    .setStatistics(statistics));
    if (statistics == null) {
      chunk.setOffset_index_offset(out.size());
      Util.writeOffsetIndex(offsets, out);
      chunk.setOffset_index_length((int) (out.size() - chunk.offset_index_offset));
      chunk.setColumn_index_offset(out.size());
      Util.writeColumnIndex(bounds, out);
      chunk.setColumn_index_length((int) (out.size() - chunk.column_index_offset));
    }
    schema.add(element);
    chunks.add(chunk);
    rows = row;
    return this;
  }

  private void writePage(Type type, List<byte[]> values, boolean sorted) throws IOException {
    Statistics bounds =
        new Statistics().setMin_value(values.get(0)).setMax_value(Iterables.getLast(values));
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (byte[] value : values) {
      body.write(plain((long) value.length), 0, type == Type.BYTE_ARRAY ? 4 : 0);
      body.writeBytes(value);
    }
    CRC32 crc = new CRC32();
    crc.update(body.toByteArray());
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, body.size(), body.size())
            .setCrc((int) crc.getValue())
            .setData_page_header(
                new DataPageHeader(values.size(), Encoding.PLAIN, Encoding.RLE, Encoding.RLE)
                    .setStatistics(sorted ? bounds : null)),
        out);
    body.writeTo(out);
  }
}
