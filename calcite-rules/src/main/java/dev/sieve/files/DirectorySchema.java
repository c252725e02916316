package dev.sieve.files;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.files.FileFormat;
import dev.sieve.runtime.scan.files.FileSet;
import dev.sieve.runtime.scan.files.FolderListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.model.ModelHandler;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaVersion;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** The files and folders of a directory as a schema. Each statement sees those that are there. */
public final class DirectorySchema extends AbstractSchema {
  /** Within this time, a coarse file system may give a second change the time of the first. */
  private static final long SETTLING_MILLIS = 2000;

  /** A search that takes this long, as of a large tree of other files, is not made each time. */
  private static final long SLOW_NANOS = 100_000_000;

  private static final int SLOW_SPACING = 20;

  /** Connections get one table for the same files and columns, and so can share their plans. */
  private static final Map<FileSet, DatasetTable> SHARED =
      new MapMaker().weakKeys().weakValues().makeMap();

  private final FileFormat format;
  private final Path directory;
  private final Function<FileSet, DatasetTable> newTable;

  /** The tables that were last looked up, which this keeps from being collected. */
  private final Map<String, Table> used = new ConcurrentHashMap<>();

  private volatile @Nullable Listing listing;

  private DirectorySchema(
      FileFormat format, Path directory, Function<FileSet, DatasetTable> newTable) {
    this.format = format;
    this.directory = directory;
    this.newTable = newTable;
  }

  /**
   * The tables at one time.
   *
   * @param settled whether any later change must alter the directory's time
   * @param keptUntil the {@link System#nanoTime} until which it stands even if it is not settled
   */
  private record Listing(
      FileTime modified, boolean settled, long keptUntil, Map<String, Collection<Path>> paths) {}

  /** The schema of the operand {@code directory}, which is relative to the model file. */
  public static Schema of(
      FileFormat format,
      String name,
      Map<String, Object> operand,
      Function<FileSet, DatasetTable> newTable) {
    if (!(operand.get("directory") instanceof String given) || given.isEmpty()) {
      throw new IllegalArgumentException(
          "The %s schema %s needs the operand \"directory\" (in a URL, schema.directory)"
              .formatted(format.name(), name));
    }
    Object base = operand.get(ModelHandler.ExtraOperand.BASE_DIRECTORY.camelName);
    Path directory = Path.of(base == null ? "" : base.toString()).resolve(given).toAbsolutePath();
    checkArgument(
        Files.isDirectory(directory),
        "The directory of the %s schema %s does not exist, or is not a directory: %s",
        format.name(),
        name,
        directory);
    return new DirectorySchema(format, directory, newTable);
  }

  /** Each lookup gives a table with the columns that its files have then. */
  @Override
  protected Map<String, Table> getTableMap() {
    return Maps.transformEntries(listing().paths, this::table);
  }

  /** A prepared statement looks its tables up again when it runs, and must find the same ones. */
  @Override
  public Schema snapshot(SchemaVersion version) {
    Supplier<Map<String, Table>> tables =
        Suppliers.memoize(
            () -> {
              Map<String, Table> live = getTableMap();
              Map<String, Table> found = new ConcurrentHashMap<>();
              return Maps.asMap(live.keySet(), name -> found.computeIfAbsent(name, live::get));
            });
    return new AbstractSchema() {
      @Override
      protected Map<String, Table> getTableMap() {
        return tables.get();
      }
    };
  }

  private Listing listing() {
    try {
      FileTime modified = Files.getLastModifiedTime(directory);
      Listing last = listing;
      long start = System.nanoTime();
      if (last == null
          || !last.modified.equals(modified)
          || !(last.settled || start - last.keptUntil < 0)) {
        boolean old = System.currentTimeMillis() - modified.toMillis() > SETTLING_MILLIS;
        FolderListing.Tables tables = new FolderListing(format, skipped -> {}).tables(directory);
        long took = System.nanoTime() - start;
        long keptUntil = old && took > SLOW_NANOS ? start + took * SLOW_SPACING : start;
        last = new Listing(modified, old && tables.complete(), keptUntil, tables.paths().asMap());
        listing = last;
        used.keySet().retainAll(last.paths.keySet());
      }
      return last;
    } catch (IOException e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "Cannot list the " + format.name() + " directory " + directory + ": " + e,
          e);
    }
  }

  private Table table(String name, Collection<Path> paths) {
    if (paths.size() > 1) {
      return ambiguous(
          "Table \"%s\" could be any of the %s files %s. Rename all but one"
              .formatted(name, format.name(), paths));
    }
    FileSet files =
        paths.contains(directory)
            ? FileSet.ofPartitions(format, directory)
            : FileSet.of(format, List.copyOf(paths));
    DatasetTable table = SHARED.computeIfAbsent(files, newTable);
    if (!table.isUpToDate()) {
      SHARED.remove(files, table);
      table = SHARED.computeIfAbsent(files, newTable);
    }
    used.put(name, table);
    return table;
  }

  /** A name that several files claim. Choosing one might answer from the wrong data. */
  private static Table ambiguous(String message) {
    return new AbstractTable() {
      @Override
      public RelDataType getRowType(RelDataTypeFactory typeFactory) {
        throw new SieveException(SieveException.Reason.BAD_INPUT, message);
      }
    };
  }
}
