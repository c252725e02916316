package dev.sieve.runtime.spill;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.Settings;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.SpillSettings;
import dev.sieve.runtime.memory.MemoryBudget;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The disk space of one execution. Any thread may use it. */
public final class SpillArea implements Resource {
  /** With no limit of its own, a query leaves one part in this many of the disk free. */
  private static final int FREE_SHARE = 10;

  /** Others write to the disk too, so its free space is looked at again after this many bytes. */
  private static final long BYTES_BETWEEN_LOOKS = 16 << 20;

  private static final LongAdder SPILLED = new LongAdder();

  private final SpillSettings settings;
  private final MemoryBudget memory;
  private final int batchSize;
  private final Opener opener;
  private final List<SpillFile> files = new ArrayList<>();
  private long onDisk;
  private long allowance;

  /** Makes a file in a folder. */
  @FunctionalInterface
  interface Opener {
    FileChannel open(Path directory) throws IOException;
  }

  public SpillArea(Settings settings, MemoryBudget memory) {
    this(settings, memory, SpillArea::openPrivate);
  }

  SpillArea(Settings settings, MemoryBudget memory, Opener opener) {
    this.settings = settings.spill();
    this.batchSize = settings.batchSize();
    this.memory = memory;
    this.opener = opener;
  }

  /** The bytes that all queries of this JVM have ever spilled. */
  public static long bytesSpilled() {
    return SPILLED.sum();
  }

  /**
   * Starts some runs, such as the partitions of one input. They share a file, which is made when
   * one of them first needs it, and ends when all are closed.
   *
   * @param written is told the bytes of each write
   */
  public List<SpillRun> newRuns(int count, SpilledColumns columns, LongConsumer written) {
    SpillFile file = new SpillFile(this, count, written);
    synchronized (this) {
      files.add(file);
    }
    return Stream.generate(() -> new SpillRun(file, columns, memory, count, batchSize))
        .limit(count)
        .toList();
  }

  @Override
  public void close() {
    Throwable failure = null;
    for (SpillFile file = takeFile(); file != null; file = takeFile()) {
      failure = Resources.closeAfter(failure, file);
    }
    Resources.rethrow(failure);
  }

  private synchronized @Nullable SpillFile takeFile() {
    return files.isEmpty() ? null : files.remove(files.size() - 1);
  }

  FileChannel open() throws IOException {
    return opener.open(settings.directory());
  }

  /** Counts bytes that are about to be written, or throws if there is no room for them. */
  synchronized void claim(long bytes) throws IOException {
    if (bytes > settings.limit() - onDisk) {
      throw new SieveException(
          SieveException.Reason.DISK_FULL,
          "The query needs more than sieve.spillLimit ("
              + MemoryBudget.format(settings.limit())
              + ") in "
              + settings.directory()
              + ". Raise sieve.spillLimit, or sieve.memoryLimit");
    }
    if (settings.limit() == SpillSettings.FOLLOW_DISK && bytes > allowance) {
      FileStore disk = Files.getFileStore(settings.directory());
      long room = disk.getUsableSpace() - disk.getTotalSpace() / FREE_SHARE;
      if (bytes > room) {
        throw new SieveException(
            SieveException.Reason.DISK_FULL,
            "The query does not fit in memory, and spilling would leave less than a tenth of the disk of "
                + settings.directory()
                + " free. Set sieve.spillDirectory to another disk, or set sieve.spillLimit");
      }
      allowance = Math.min(room, bytes + BYTES_BETWEEN_LOOKS);
    }
    allowance -= bytes;
    onDisk += bytes;
    SPILLED.add(bytes);
  }

  synchronized void release(SpillFile file, long bytes) {
    files.remove(file);
    onDisk -= bytes;
  }

  SieveException failure(String action, IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      return new SieveException(
          SieveException.Reason.INTERRUPTED, "The query was interrupted", cause);
    }
    return new SieveException(
        SieveException.Reason.DISK_FAILED,
        "Cannot "
            + action
            + " a spill file in "
            + settings.directory()
            + " (sieve.spillDirectory): "
            + cause,
        cause);
  }

  /**
   * A temporary file is its owner's alone. On POSIX systems this one loses its name as it is
   * opened, and Windows deletes it with its last handle, so not even a killed JVM leaves it behind.
   */
  static FileChannel openPrivate(Path directory) throws IOException {
    Path file = Files.createTempFile(directory, "sieve-", ".spill");
    try {
      return FileChannel.open(
          file,
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      Files.delete(file);
      throw e;
    }
  }
}
