package dev.sieve.runtime.scan.arrow;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A file that is mapped once, and again whenever it has changed. */
final class FileInput extends ArrowInput {
  /** All connections share one mapping of a file, for as long as any of them has its table. */
  private static final LoadingCache<Path, FileInput> OPEN =
      CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(FileInput::new));

  private final Path path;
  private volatile @Nullable Mapped mapped;

  private FileInput(Path path) {
    super("Arrow file " + path);
    this.path = path;
  }

  private record Mapped(
      FileVersion version, FileContents contents, Map<Integer, Optional<ColumnSample>> samples) {}

  static FileInput of(Path path) {
    return OPEN.getUnchecked(path.toAbsolutePath());
  }

  @Override
  public Schema schema() {
    return current().contents().schema();
  }

  @Override
  public OptionalLong rowCount() {
    return OptionalLong.of(current().contents().rows());
  }

  @Override
  Chunk.Cursor open(Schema planned, List<ScanColumn> columns) {
    Mapped file = current();
    checkUnchanged(planned, file.contents().schema());
    return new FileCursor(
        file.contents(), columns, origin, () -> file.version().isOverwritten(path));
  }

  @Override
  Map<Integer, Optional<ColumnSample>> samples() {
    return current().samples();
  }

  private Mapped current() {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (!file.isRegularFile()) {
        throw origin.error("it is not a regular file");
      }
      FileVersion version = FileVersion.of(file);
      Mapped last = mapped;
      if (last == null || !last.version().equals(version)) {
        last = new Mapped(version, FileIndexer.index(path, origin), new ConcurrentHashMap<>());
        mapped = last;
      }
      return last;
    } catch (NoSuchFileException e) {
      mapped = null;
      throw origin.error("it does not exist", e);
    } catch (IOException e) {
      throw origin.error(e.toString(), e);
    }
  }
}
