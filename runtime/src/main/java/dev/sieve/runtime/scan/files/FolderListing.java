package dev.sieve.runtime.scan.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Multimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.io.MoreFiles;
import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says which files are tables, and which files belong to a table. */
public final class FolderListing {
  private final FileFormat format;
  private final Consumer<Path> skipped;

  /** {@code skipped} hears of each visible file that is in another format. */
  public FolderListing(FileFormat format, Consumer<Path> skipped) {
    this.format = format;
    this.skipped = skipped;
  }

  /**
   * The tables of a directory.
   *
   * @param paths by name, the files or folders that claim it. The directory itself stands for its
   *     {@code key=value} folders
   * @param complete whether no table can appear unless the directory's own time changes
   */
  public record Tables(Multimap<String, Path> paths, boolean complete) {}

  public Tables tables(Path directory) throws IOException {
    Multimap<String, Path> paths = TreeMultimap.create();
    boolean complete = true;
    for (Path entry : entries(directory)) {
      boolean folder = Files.isDirectory(entry);
      String name = hasExtension(entry) ? MoreFiles.getNameWithoutExtension(entry) : nameOf(entry);
      if (!folder && hasExtension(entry)) {
        paths.put(name, entry);
      } else if (!folder) {
        skipped.accept(entry);
      } else {
        boolean partition = Partition.of(entry) != null;
        String table = partition ? nameOf(directory.normalize()) : name;
        Path path = partition ? directory : entry;
        if (paths.containsEntry(table, path) || hasPart(entry)) {
          paths.put(table, path);
        } else {
          complete = false;
        }
      }
    }
    return new Tables(paths, complete);
  }

  /** Goes through a table's folder, only for the files that it skips. */
  public void visit(Path folder) throws IOException {
    walk(folder, List.of(), 0, part -> true);
  }

  /** Adds the file at a path, or those beneath it, in the order of their names. */
  void addParts(Path root, boolean onlyPartitions, List<PartFile> parts) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(root, BasicFileAttributes.class);
    if (!attributes.isDirectory()) {
      parts.add(new PartFile(root, FileVersion.of(attributes), List.of()));
      return;
    }
    checkNoLog(root);
    if (!onlyPartitions) {
      walk(root, List.of(), 0, parts::add);
      return;
    }
    for (Path entry : entries(root)) {
      Partition partition = Partition.of(entry);
      if (partition != null && Files.isDirectory(entry)) {
        walk(entry, List.of(partition), 1, parts::add);
      }
    }
  }

  /** A folder that cannot be listed, such as lost+found, must not hide the other tables. */
  private boolean hasPart(Path folder) {
    try {
      return !walk(folder, List.of(), 0, part -> false);
    } catch (IOException unreadable) {
      skipped.accept(folder);
      return false;
    }
  }

  /** Returns whether the visitor asked for more at each part. */
  private boolean walk(
      Path folder, List<Partition> partitions, int depth, Predicate<PartFile> visitor)
      throws IOException {
    if (depth > DataType.MAX_DEPTH) {
      throw new FileSystemLoopException(folder.toString());
    }
    for (Path entry : entries(folder)) {
      BasicFileAttributes attributes;
      try {
        attributes = Files.readAttributes(entry, BasicFileAttributes.class);
      } catch (NoSuchFileException gone) {
        if (hasExtension(entry) || Partition.of(entry) != null || Files.isSymbolicLink(entry)) {
          throw gone;
        }
        // A writer has renamed its temporary file.
        continue;
      }
      if (attributes.isDirectory()) {
        Partition own = Partition.of(entry);
        List<Partition> inner =
            own == null ? partitions : Stream.concat(partitions.stream(), Stream.of(own)).toList();
        if (!walk(entry, inner, depth + 1, visitor)) {
          return false;
        }
      } else if (!hasExtension(entry) && !(attributes.isRegularFile() && hasMagic(entry))) {
        skipped.accept(entry);
      } else if (!visitor.test(new PartFile(entry, FileVersion.of(attributes), partitions))) {
        return false;
      }
    }
    return true;
  }

  /** Such a table keeps the files of its earlier versions, so reading them all would be wrong. */
  private void checkNoLog(Path folder) throws IOException {
    Path metadata = folder.resolve("metadata");
    String kind =
        Files.exists(folder.resolve("_delta_log"))
            ? "a Delta Lake"
            : Files.exists(folder.resolve(".hoodie"))
                ? "a Hudi"
                : Files.isDirectory(metadata)
                        && entries(metadata).stream()
                            .anyMatch(file -> nameOf(file).endsWith(".metadata.json"))
                    ? "an Iceberg"
                    : null;
    if (kind != null) {
      throw new Origin(format.name() + " folder " + folder)
          .error(
              "it is %s table, whose log says which of its files count. Export it as plain files"
                  .formatted(kind));
    }
  }

  /** Writers mark their own files, such as _SUCCESS and checksums, by the first character. */
  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !nameOf(entry).startsWith("_") && !nameOf(entry).startsWith("."))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private boolean hasExtension(Path file) {
    return format.extensions().contains(Ascii.toLowerCase(MoreFiles.getFileExtension(file)));
  }

  /** Hive, Trino and Athena give their parts no extension. */
  private boolean hasMagic(Path file) throws IOException {
    if (!MoreFiles.getFileExtension(file).isEmpty()) {
      return false;
    }
    byte[] magic = format.magic().getBytes(UTF_8);
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(magic.length), magic);
    }
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
