package dev.sieve.arrow;

import com.google.common.base.Suppliers;
import com.google.common.collect.Multimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.io.MoreFiles;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.arrow.ArrowInput;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaVersion;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;

/**
 * The Arrow files of a directory as a schema. Each statement sees the files that are there then.
 */
final class ArrowDirectory extends AbstractSchema {
  private static final Set<String> EXTENSIONS = Set.of("arrow", "arrows", "feather");

  private final Path directory;

  /** Keeps the files mapped between statements. */
  @SuppressWarnings("UnusedVariable") // It is there to be reachable.
  private volatile List<ArrowInput> inputs = List.of();

  ArrowDirectory(Path directory) {
    this.directory = directory;
  }

  @Override
  protected Map<String, Table> getTableMap() {
    Map<String, Table> tables = new HashMap<>();
    List<ArrowInput> found = new ArrayList<>();
    list()
        .asMap()
        .forEach(
            (name, files) -> {
              if (files.size() > 1) {
                tables.put(name, new AmbiguousTable(name, List.copyOf(files)));
              } else {
                ArrowInput input = ArrowInput.ofFile(files.iterator().next());
                found.add(input);
                tables.put(name, new ArrowTable(input));
              }
            });
    inputs = found;
    return tables;
  }

  /** A prepared statement looks its tables up again when it runs, and must find the same ones. */
  @Override
  public Schema snapshot(SchemaVersion version) {
    return new Snapshot(Suppliers.memoize(this::getTableMap));
  }

  private Multimap<String, Path> list() {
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
    } catch (IOException | DirectoryIteratorException e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "Cannot list the Arrow directory " + directory + ": " + e,
          e);
    }
    return files;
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
