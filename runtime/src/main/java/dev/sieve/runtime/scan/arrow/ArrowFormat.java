package dev.sieve.runtime.scan.arrow;

import dev.sieve.runtime.scan.files.FileFormat;
import dev.sieve.runtime.scan.files.FileIndex;
import dev.sieve.runtime.scan.files.OpenFile;
import java.io.IOException;
import java.util.Set;

/** Arrow's IPC files and streams. A file's content tells which of the two it is. */
public final class ArrowFormat implements FileFormat {
  public static final ArrowFormat INSTANCE = new ArrowFormat();

  private static final Set<String> EXTENSIONS = Set.of("arrow", "arrows", "feather");

  private ArrowFormat() {}

  @Override
  public String name() {
    return "Arrow";
  }

  @Override
  public Set<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public String magic() {
    return "ARROW1";
  }

  @Override
  public boolean hasStatistics() {
    return false;
  }

  @Override
  public FileIndex index(OpenFile file) throws IOException {
    return new FileIndexer(file).index();
  }
}
