package dev.sieve.runtime;

import java.nio.file.Path;

/**
 * Where and how much a query may spill.
 *
 * @param limit the most bytes that a query may have on disk, or {@link #FOLLOW_DISK}. With zero,
 *     nothing is written
 */
public record SpillSettings(Path directory, long limit) {
  /** The limit that leaves a tenth of the disk free. */
  public static final long FOLLOW_DISK = Long.MAX_VALUE;

  public static final SpillSettings DEFAULT =
      new SpillSettings(Path.of(System.getProperty("java.io.tmpdir")), FOLLOW_DISK);

  public static final SpillSettings OFF = new SpillSettings(DEFAULT.directory(), 0);

  public boolean enabled() {
    return limit > 0;
  }
}
