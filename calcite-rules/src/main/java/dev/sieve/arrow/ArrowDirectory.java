package dev.sieve.arrow;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.io.MoreFiles;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.arrow.ArrowInput;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaVersion;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow files of a directory as a schema. Each statement sees the files that are there then.
 */
final class ArrowDirectory extends AbstractSchema {
  private static final Set<String> EXTENSIONS = Set.of("arrow", "arrows", "feather");

  /** Within this time, a coarse file system may give a second change the time of the first. */
  private static final long SETTLING_MILLIS = 2000;

  private final Path directory;
  private volatile @Nullable Listing listing;

  ArrowDirectory(Path directory) {
    this.directory = directory;
  }

  /**
   * The files at one time. Holding it keeps them mapped between statements.
   *
   * @param settled whether any later change must alter the directory's time
   */
  private record Listing(FileTime modified, boolean settled, Map<String, Supplier<Table>> tables) {}

  /** Each lookup gives a new table, with the columns that its file has then. */
  @Override
  protected Map<String, Table> getTableMap() {
    return Maps.transformValues(listing().tables(), Supplier::get);
  }

  /** A prepared statement looks its tables up again when it runs, and must find the same ones. */
  @Override
  public Schema snapshot(SchemaVersion version) {
    return new Snapshot(Suppliers.memoize(() -> Map.copyOf(getTableMap())));
  }

  private Listing listing() {
    try {
      FileTime modified = Files.getLastModifiedTime(directory);
      Listing last = listing;
      if (last == null || !last.settled() || !last.modified().equals(modified)) {
        boolean settled = System.currentTimeMillis() - modified.toMillis() > SETTLING_MILLIS;
        Map<String, Supplier<Table>> tables = new TreeMap<>();
        list().asMap().forEach((name, files) -> tables.put(name, table(name, List.copyOf(files))));
        last = new Listing(modified, settled, tables);
        listing = last;
      }
      return last;
    } catch (IOException | DirectoryIteratorException e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "Cannot list the Arrow directory " + directory + ": " + e,
          e);
    }
  }

  private Multimap<String, Path> list() throws IOException {
    Multimap<String, Path> files = TreeMultimap.create();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        String name = MoreFiles.getNameWithoutExtension(entry);
        String extension = MoreFiles.getFileExtension(entry).toLowerCase(Locale.ROOT);
        // Hidden files, such as the "._" twins that macOS leaves, are no tables.
        if (EXTENSIONS.contains(extension) && !name.isEmpty() && !name.startsWith(".")) {
          files.put(name, entry);
        }
      }
    }
    return files;
  }

  private static Supplier<Table> table(String name, List<Path> files) {
    if (files.size() > 1) {
      return () -> new AmbiguousTable(name, files);
    }
    ArrowInput input = ArrowInput.ofFile(files.get(0));
    return () -> new ArrowTable(input);
  }

  private static final class Snapshot extends AbstractSchema {
    private final Supplier<Map<String, Table>> tables;

    Snapshot(Supplier<Map<String, Table>> tables) {
      this.tables = tables;
    }

    @Override
    protected Map<String, Table> getTableMap() {
      return tables.get();
    }
  }

  /** A name that several files claim. Choosing one might answer from the wrong data. */
  private static final class AmbiguousTable extends AbstractTable {
    private final String name;
    private final List<Path> files;

    AmbiguousTable(String name, List<Path> files) {
      this.name = name;
      this.files = files;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory typeFactory) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "Table \""
              + name
              + "\" could be any of the Arrow files "
              + files
              + ". Rename all but one");
    }
  }
}
