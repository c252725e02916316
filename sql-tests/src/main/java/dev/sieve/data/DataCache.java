package dev.sieve.data;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Keeps generated data sets as Arrow files, Parquet files and DuckDB databases, so that each is
 * generated once. Several processes may share the folder. Any part of it may be deleted while none
 * is running.
 */
public final class DataCache {
  private final Path root;
  private final Consumer<String> progress;

  private DataCache(Path root, Consumer<String> progress) {
    this.root = root.toAbsolutePath();
    this.progress = progress;
  }

  /** Uses a folder, which is created if need be. */
  public static DataCache in(Path folder, Consumer<String> progress) throws IOException {
    checkArgument(!Files.isRegularFile(folder), "%s: not a folder", folder);
    return new DataCache(Files.createDirectories(folder), progress);
  }

  /** Uses this user's folder among the temporary files. */
  public static DataCache temporary(Consumer<String> progress) throws IOException {
    String user = System.getProperty("user.name").replaceAll("\\W", "_");
    Path folder = Path.of(System.getProperty("java.io.tmpdir"), "sieve-data-" + user);
    // A new temporary folder is private, and tells who this process runs as.
    Path fresh = Files.createTempDirectory("sieve-data");
    try {
      UserPrincipal owner = Files.getOwner(fresh);
      try {
        Files.move(fresh, folder);
      } catch (FileAlreadyExistsException e) {
        checkArgument(
            Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(owner),
            "%s belongs to another user. Name a folder of your own with --cache",
            folder);
      }
    } finally {
      Files.deleteIfExists(fresh);
    }
    return new DataCache(folder, progress);
  }

  /** Returns a folder that has {@code <name>.arrow} for each table. */
  public Path arrowFolder(Dataset dataset) throws IOException {
    Path folder = Files.createDirectories(root.resolve(dataset.id()));
    for (Map.Entry<String, GeneratedTable> table : dataset.tables().entrySet()) {
      Path file = folder.resolve(table.getKey() + ".arrow");
      makeOnce(file, () -> ArrowTables.DEFAULT.write(table.getValue(), file));
    }
    return folder;
  }

  /** Returns a database file for {@link DuckDbTables#open(Path, int)}. */
  public Path duckDbFile(Dataset dataset) throws IOException {
    Path folder = arrowFolder(dataset);
    Path file = root.resolve(dataset.id() + ".duckdb");
    makeOnce(file, () -> copyToDuckDb(dataset, folder, file));
    return file;
  }

  /** Returns a folder that has {@code <name>.parquet} for each table, as DuckDB writes it. */
  public Path parquetFolder(Dataset dataset) throws IOException {
    Path database = duckDbFile(dataset);
    Path folder = Files.createDirectories(root.resolve(dataset.id() + "-parquet"));
    for (String table : dataset.tables().keySet()) {
      Path file = folder.resolve(table + ".parquet");
      makeOnce(file, () -> copyToParquet(database, table, file));
    }
    return folder;
  }

  private static void copyToParquet(Path database, String table, Path file) throws IOException {
    Path partial = file.resolveSibling("." + file.getFileName());
    try (Connection connection = DuckDbTables.open(database, 1)) {
      DuckDbTables.writeParquet(connection, "FROM \"" + table + "\"", partial, "");
    } catch (SQLException e) {
      throw new IOException("Cannot write " + partial, e);
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void copyToDuckDb(Dataset dataset, Path arrowFolder, Path file)
      throws IOException {
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    Files.deleteIfExists(partial);
    Files.deleteIfExists(partial.resolveSibling(partial.getFileName() + ".wal"));
    try (Connection connection = DuckDbTables.create(partial)) {
      for (Map.Entry<String, GeneratedTable> table : dataset.tables().entrySet()) {
        try (ArrowRows rows = new ArrowRows(arrowFolder.resolve(table.getKey() + ".arrow"))) {
          DuckDbTables.copy(table.getKey(), table.getValue().rowType(), rows, connection);
        }
      }
    } catch (SQLException e) {
      throw new IOException("Cannot write " + partial, e);
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private interface Maker {
    void make() throws IOException;
  }

  /** The maker moves the file into place once it is whole. Other processes wait for it. */
  private void makeOnce(Path file, Maker maker) throws IOException {
    if (Files.exists(file)) {
      return;
    }
    Path lock = file.resolveSibling("." + file.getFileName() + ".lock");
    synchronized (DataCache.class) {
      try (FileChannel channel =
          FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.lock();
        if (!Files.exists(file)) {
          progress.accept("Generating " + file);
          maker.make();
        }
      }
    }
  }
}
