package dev.sieve.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimap;
import dev.sieve.arrow.ArrowSchemaFactory;
import dev.sieve.parquet.ParquetSchemaFactory;
import dev.sieve.runtime.scan.arrow.ArrowFormat;
import dev.sieve.runtime.scan.files.FileFormat;
import dev.sieve.runtime.scan.files.FolderListing;
import dev.sieve.runtime.scan.parquet.ParquetFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.schema.SchemaFactory;

/**
 * A user's folder of Parquet or Arrow files.
 *
 * @param schema the name of its format
 * @param skipped the files in it that are part of no table
 */
record DataFolder(
    Path path,
    String schema,
    Class<? extends SchemaFactory> factory,
    int tables,
    List<Path> skipped) {
  /** What analysts type: GROUP BY 1, an alias in GROUP BY, !=, ILIKE, and sums that widen. */
  static final ImmutableMap<String, String> DIALECT =
      ImmutableMap.of(
          "conformance", "LENIENT",
          "fun", "standard,postgresql",
          "typeSystem", AnalystTypeSystem.class.getName());

  private static final int NAMED_FILES = 10;

  private static final Pattern CSV = Pattern.compile("(?i).*\\.[ct]sv(\\.gz)?");

  /** Takes the format that has more tables there, and tells the user which files it skips. */
  static DataFolder open(Path path, PrintWriter notes) throws IOException {
    checkArgument(Files.isDirectory(path), "%s: no such folder", path);
    DataFolder parquet = list(path, ParquetFormat.INSTANCE, ParquetSchemaFactory.class);
    DataFolder arrow = list(path, ArrowFormat.INSTANCE, ArrowSchemaFactory.class);
    DataFolder folder = arrow.tables > parquet.tables ? arrow : parquet;
    folder.report(notes);
    checkArgument(folder.tables > 0, "%s has no Parquet or Arrow files", path);
    return folder;
  }

  private static DataFolder list(
      Path path, FileFormat format, Class<? extends SchemaFactory> factory) throws IOException {
    Set<Path> skipped = new TreeSet<>();
    FolderListing listing = new FolderListing(format, skipped::add);
    Multimap<String, Path> tables = listing.tables(path.toAbsolutePath()).paths();
    for (Path table : tables.values()) {
      if (Files.isDirectory(table)) {
        listing.visit(table);
      }
    }
    return new DataFolder(
        path.toAbsolutePath(),
        Ascii.toLowerCase(format.name()),
        factory,
        tables.keySet().size(),
        List.copyOf(skipped));
  }

  private void report(PrintWriter notes) {
    if (skipped.isEmpty()) {
      return;
    }
    notes.printf(
        "Skipped, as not %s: %s%s%n",
        tables == 0 ? "Parquet or Arrow" : schema.equals("arrow") ? "Arrow" : "Parquet",
        skipped.stream()
            .limit(NAMED_FILES)
            .map(file -> path.relativize(file).toString())
            .collect(Collectors.joining(", ")),
        skipped.size() > NAMED_FILES ? " and " + (skipped.size() - NAMED_FILES) + " more" : "");
    if (skipped.stream().anyMatch(file -> CSV.matcher(file.toString()).matches())) {
      notes.println(
          "For CSV, use Calcite's file adapter: put calcite-file on SIEVE_CLASSPATH, and name"
              + " org.apache.calcite.adapter.file.FileSchemaFactory in a --model");
    }
    notes.flush();
  }
}
