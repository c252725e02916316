package dev.sieve.cli;

import dev.sieve.data.DataCache;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says where generated data is kept. */
final class CacheOption {
  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description = "Where generated data is kept for the next run. Default: a temporary folder.")
  private @Nullable Path folder;

  DataCache open(PrintWriter progress) throws IOException {
    return folder == null
        ? DataCache.temporary(progress::println)
        : DataCache.in(folder, progress::println);
  }
}
