package dev.sieve.runtime.scan.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.files.FileFormat;
import dev.sieve.runtime.scan.files.FileIndex;
import dev.sieve.runtime.scan.files.OpenFile;
import dev.sieve.runtime.scan.parquet.page.Thrift;
import dev.sieve.runtime.scan.table.ScanMemory;
import dev.sieve.runtime.scan.types.Origin;
import java.util.Set;
import org.apache.parquet.format.FileMetaData;

/** Parquet's files, which end with a footer, its length and a mark. */
public final class ParquetFormat implements FileFormat {
  public static final ParquetFormat INSTANCE = new ParquetFormat();

  private static final String MAGIC = "PAR1";
  private static final String ENCRYPTED = "PARE";
  private static final int TRAILER = Integer.BYTES + MAGIC.length();
  private static final Set<String> EXTENSIONS = Set.of("parquet", "parq", "pq");

  /** A footer's objects take about this many times its bytes. */
  private static final int EXPANSION = 8;

  private ParquetFormat() {}

  @Override
  public String name() {
    return "Parquet";
  }

  @Override
  public Set<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public String magic() {
    return MAGIC;
  }

  @Override
  public boolean hasStatistics() {
    return true;
  }

  @Override
  public FileIndex index(OpenFile file) {
    Origin origin = file.origin();
    long end = file.size() - TRAILER;
    if (has(file, end + Integer.BYTES, ENCRYPTED)) {
      throw encrypted(origin);
    } else if (!has(file, 0, MAGIC)) {
      throw origin.error("it is not a Parquet file, which would begin with " + MAGIC);
    } else if (end < MAGIC.length() || !has(file, end + Integer.BYTES, MAGIC)) {
      throw origin.error("it has no footer, so it is truncated or its writer was not closed");
    }
    int length = file.read(end, Integer.BYTES).getInt();
    if (length < 0 || length > end - MAGIC.length()) {
      throw origin.error("it is damaged: its footer claims " + length + " bytes");
    }
    long bytes = (long) length * EXPANSION;
    try (ScanMemory memory = ScanMemory.ofHeap()) {
      memory.add(bytes, origin);
      FileMetaData footer = new FileMetaData();
      Thrift.read(footer, file, end - length, length, origin);
      return new Footer(footer, bytes, origin);
    }
  }

  static SieveException encrypted(Origin origin) {
    return origin.error("it is encrypted, and Sieve has no keys. Save it without encryption");
  }

  private static boolean has(OpenFile file, long offset, String mark) {
    return file.holds(offset, mark.length())
        && file.read(offset, mark.length()).equals(UTF_8.encode(mark));
  }
}
