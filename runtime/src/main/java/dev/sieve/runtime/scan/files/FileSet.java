package dev.sieve.runtime.scan.files;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.primitives.Ints;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.scan.table.ChunkSource;
import dev.sieve.runtime.scan.table.ColumnSample;
import dev.sieve.runtime.scan.table.Dataset;
import dev.sieve.runtime.scan.table.ScanColumn;
import dev.sieve.runtime.scan.table.ScanRun;
import dev.sieve.runtime.scan.types.DataField;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The files at some paths as one table. Each execution lists them anew, and reads those that are
 * there then. All connections share one object for the same paths, for as long as any has its
 * table.
 */
public final class FileSet implements Dataset {
  /** A larger table is not listed again for each estimate that the planner asks for. */
  private static final int FEW_FILES = 16;

  /** Listings that only renew an estimate take at most one part of the time in this many. */
  private static final int LISTING_SPACING = 50;

  private static final LoadingCache<Location, FileSet> OPEN =
      CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(FileSet::new));

  private final Location location;
  private final Origin origin;
  private volatile @Nullable TableFiles last;
  private volatile long estimatesUntil = System.nanoTime();

  private record Location(FileFormat format, List<Path> roots, boolean onlyPartitions) {}

  private FileSet(Location location) {
    this.location = location;
    List<Path> roots = location.roots;
    this.origin =
        new Origin(
            location.format.name()
                + (Files.isDirectory(roots.get(0)) ? " folder " : " file ")
                + roots.get(0)
                + (roots.size() > 1 ? " and " + (roots.size() - 1) + " more" : ""));
  }

  /** Files, whatever their extension, and folders. Nothing is opened until it is needed. */
  public static FileSet of(FileFormat format, List<Path> paths) {
    checkArgument(!paths.isEmpty(), "A table needs at least one file or folder");
    return OPEN.getUnchecked(
        new Location(format, paths.stream().map(Path::toAbsolutePath).toList(), false));
  }

  /** The {@code key=value} folders of a directory, without its other entries. */
  public static FileSet ofPartitions(FileFormat format, Path directory) {
    return OPEN.getUnchecked(new Location(format, List.of(directory.toAbsolutePath()), true));
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public List<DataField> fields() {
    return current().fields();
  }

  @Override
  public OptionalLong rowCount() {
    return OptionalLong.of(recent().rows());
  }

  @Override
  public @Nullable ColumnSample sample(ScanColumn column) {
    return recent().sample(column);
  }

  @Override
  public boolean skipsRows() {
    return location.format.hasStatistics() || Files.isDirectory(location.roots.get(0));
  }

  @Override
  public Source open(List<DataField> planned, ScanRun run) {
    // A scan that is opened again, or another of the same table, reads the same files.
    TableFiles files = run.execution().memoize(this, TableFiles.class, this::current);
    if (!planned.equals(files.fields())
        && Ints.contains(DataField.match(planned, files.fields()), -1)) {
      throw Dataset.changed(origin, planned, files.fields());
    }
    boolean mapped = files.parts().size() == 1 && !location.format.hasStatistics();
    ScanRun own = mapped ? run.overMapped(files.rows()) : run;
    return new ChunkSource(new PartCursor(location.format, files.parts(), planned, own), own);
  }

  private TableFiles recent() {
    TableFiles files = last;
    return files != null
            && files.parts().size() > FEW_FILES
            && System.nanoTime() - estimatesUntil < 0
        ? files
        : current();
  }

  private TableFiles current() {
    long start = System.nanoTime();
    List<PartFile> parts = list();
    long took = System.nanoTime() - start;
    TableFiles files = last;
    if (files == null || !files.wasListedAs(parts)) {
      boolean single = location.roots.equals(List.of(parts.get(0).path()));
      files = new TableFiles(location.format, parts, single, files, origin);
      last = files;
    }
    estimatesUntil = System.nanoTime() + took * LISTING_SPACING;
    return files;
  }

  private List<PartFile> list() {
    List<PartFile> parts = new ArrayList<>();
    FolderListing listing = new FolderListing(location.format, skipped -> {});
    try {
      for (Path root : location.roots) {
        listing.addParts(root, location.onlyPartitions, parts);
      }
    } catch (NoSuchFileException e) {
      throw OpenFile.failure(OpenFile.originOf(location.format, Path.of(e.getFile())), e);
    } catch (IOException e) {
      throw OpenFile.failure(origin, e);
    }
    if (parts.isEmpty()) {
      throw origin.error("it holds no " + location.format.name() + " file");
    }
    return parts;
  }
}
