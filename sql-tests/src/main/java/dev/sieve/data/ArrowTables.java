package dev.sieve.data;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.sieve.arrow.ArrowTable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.jspecify.annotations.Nullable;

/**
 * Turns heap tables into Arrow tables and files, as in {@code ArrowTables.DEFAULT.inMemory(table)}.
 *
 * @param batchRows the most rows in a record batch
 * @param dictionaries whether nullable columns are dictionary-encoded
 * @param codec how files are compressed
 */
public record ArrowTables(int batchRows, boolean dictionaries, CodecType codec) {
  public static final ArrowTables DEFAULT =
      new ArrowTables(1 << 16, false, CodecType.NO_COMPRESSION);

  private static final Cleaner CLEANER = Cleaner.create();

  public ArrowTables {
    checkArgument(batchRows > 0, "batchRows %s", batchRows);
  }

  public ArrowTables withBatchRows(int rows) {
    return new ArrowTables(rows, dictionaries, codec);
  }

  public ArrowTables withDictionaries() {
    return new ArrowTables(batchRows, true, codec);
  }

  public ArrowTables withCodec(CodecType newCodec) {
    return new ArrowTables(batchRows, dictionaries, newCodec);
  }

  /** Whether Arrow has a type for every column. */
  public static boolean canHold(HeapTable table) {
    return table.getRowType(new JavaTypeFactoryImpl()).getFieldList().stream()
        .allMatch(column -> ArrowField.of(column.getType()) != null);
  }

  /** The same rows and row type in Arrow vectors, which are freed once nothing can read them. */
  public ArrowTable inMemory(HeapTable table) {
    BufferAllocator allocator = new RootAllocator();
    List<@Nullable Object[]> rows = table.rows();
    ArrowBatches batches =
        new ArrowBatches(new GeneratedTable(table::getRowType, rows), dictionaries, allocator);
    List<VectorSchemaRoot> roots = new ArrayList<>();
    for (List<@Nullable Object[]> part :
        rows.isEmpty() ? List.of(rows) : Lists.partition(rows, batchRows)) {
      VectorSchemaRoot root = batches.newRoot();
      roots.add(root);
      batches.fill(root, part);
    }
    // Tables and scans all hold this view of the dictionaries, and nothing else does.
    Holder holder = new Holder(batches.dictionaries());
    CLEANER.register(
        holder,
        () -> {
          roots.forEach(VectorSchemaRoot::close);
          batches.close();
        });
    return ArrowTable.ofRoots(roots, holder).withRowType(table::getRowType);
  }

  /** Writes a file, and returns the table of it, with the same row type. */
  public ArrowTable inFile(HeapTable table, Path file) throws IOException {
    write(table, file);
    return ArrowTable.ofFile(file).withRowType(table::getRowType);
  }

  /** Writes each table to {@code <name>.arrow} in a directory, which is created if need be. */
  public void writeAll(Map<String, HeapTable> tables, Path directory) throws IOException {
    Files.createDirectories(directory);
    for (Map.Entry<String, HeapTable> table : tables.entrySet()) {
      write(table.getValue(), directory.resolve(table.getKey() + ".arrow"));
    }
  }

  /** Writes or replaces a file: in the stream format for {@code .arrows}, else the file format. */
  public void write(HeapTable table, Path file) throws IOException {
    write(new GeneratedTable(table::getRowType, table.rows()), file);
  }

  /** The same, with one batch of rows on the heap at a time. */
  public void write(GeneratedTable table, Path file) throws IOException {
    Path partial = Files.createTempFile(file.toAbsolutePath().getParent(), ".", ".partial");
    try {
      try (BufferAllocator allocator = new RootAllocator();
          ArrowBatches batches = new ArrowBatches(table, dictionaries, allocator);
          VectorSchemaRoot root = batches.newRoot();
          FileChannel out = FileChannel.open(partial, StandardOpenOption.WRITE);
          ArrowWriter writer = writer(file, root, batches.dictionaries(), out)) {
        writer.start();
        for (Iterator<@Nullable Object[]> rows = table.rows().iterator(); rows.hasNext(); ) {
          batches.fill(root, Lists.newArrayList(Iterators.limit(rows, batchRows)));
          writer.writeBatch();
        }
        writer.end();
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private ArrowWriter writer(
      Path file, VectorSchemaRoot root, DictionaryProvider provider, FileChannel out) {
    CompressionCodec.Factory codecs = CompressionCodec.Factory.INSTANCE;
    return file.toString().endsWith(".arrows")
        ? new ArrowStreamWriter(root, provider, out, IpcOption.DEFAULT, codecs, codec)
        : new ArrowFileWriter(root, provider, out, Map.of(), IpcOption.DEFAULT, codecs, codec);
  }

  private record Holder(DictionaryProvider provider) implements DictionaryProvider {
    @Override
    public Dictionary lookup(long id) {
      return provider.lookup(id);
    }

    @Override
    public Set<Long> getDictionaryIds() {
      return provider.getDictionaryIds();
    }
  }
}
