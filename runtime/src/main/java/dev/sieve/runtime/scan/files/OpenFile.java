package dev.sieve.runtime.scan.files;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.Resources;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.scan.table.Chunk;
import dev.sieve.runtime.scan.types.Origin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, open for reading by any thread. Renaming another file over it, or deleting
 * it, does not disturb it.
 */
public final class OpenFile implements Resource, Chunk.Watch {
  /** Asking the file system takes up to 40 µs, so a scan asks no more often than this. */
  private static final long CHECK_NANOS = 5_000_000;

  /** A channel reads through a buffer of this size, which each thread keeps. */
  private static final int PIECE = 128 << 10;

  private static final int ATTEMPTS = 10;

  private final Key key;
  private final FileChannel channel;
  private final Origin origin;
  private final Resources resources = new Resources();
  private volatile long lastCheck = System.nanoTime();

  private record Key(FileFormat format, Path path, FileVersion version) {}

  private OpenFile(Key key, FileChannel channel, Origin origin) {
    this.key = key;
    this.channel = channel;
    this.origin = origin;
    resources.add(this::closeChannel);
  }

  static OpenFile open(FileFormat format, Path path) {
    Origin origin = originOf(format, path);
    try {
      // An open channel does not tell its version, so that must be the same before and after.
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        BasicFileAttributes before = Files.readAttributes(path, BasicFileAttributes.class);
        if (!before.isRegularFile()) {
          throw origin.error("it is not a regular file");
        }
        FileVersion version = FileVersion.of(before);
        FileChannel channel = FileChannel.open(path);
        if (version.equals(FileVersion.at(path))) {
          return new OpenFile(new Key(format, path, version), channel, origin);
        }
        channel.close();
      }
      throw changed(origin, null);
    } catch (IOException e) {
      throw failure(origin, e);
    }
  }

  static Origin originOf(FileFormat format, Path path) {
    return new Origin(format.name() + " file " + path);
  }

  /** The error for a file that changed under a query. */
  public static SieveException changed(Origin origin, @Nullable Throwable cause) {
    return origin.error(
        "it was truncated or overwritten while the query read it. To update a file, write a new one"
            + " and rename it over the old",
        cause);
  }

  /** The error for a failure of the file system. */
  public static SieveException failure(Origin origin, IOException cause) {
    if (cause instanceof ClosedByInterruptException || Thread.currentThread().isInterrupted()) {
      return new SieveException(
          SieveException.Reason.INTERRUPTED, "The query's thread was interrupted", cause);
    }
    return origin.error(
        cause instanceof NoSuchFileException ? "it does not exist" : cause.toString(), cause);
  }

  public Origin origin() {
    return origin;
  }

  public long size() {
    return key.version.size();
  }

  /** The key in the {@link FileCache} of what lies at an offset in this version of the file. */
  public Object keyOf(long offset) {
    return Map.entry(key, offset);
  }

  public FileChannel channel() {
    return channel;
  }

  /** Whether the file has so many bytes at this place. */
  public boolean holds(long offset, long length) {
    return (offset | length) >= 0 && length <= size() - offset;
  }

  /** A little-endian copy of a range. */
  public ByteBuffer read(long offset, int length) {
    checkRange(offset, length);
    byte[] bytes = new byte[length];
    read(offset, bytes, length);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Copies a range to the start of an array. */
  public void read(long offset, byte[] into, int length) {
    checkRange(offset, length);
    try {
      for (int done = 0; done < length; ) {
        int read =
            channel.read(
                ByteBuffer.wrap(into, done, Math.min(PIECE, length - done)), offset + done);
        if (read < 0) {
          throw changed(origin, null);
        }
        done += read;
      }
    } catch (IOException e) {
      throw failure(origin, e);
    }
  }

  /** What to throw for data that made no sense, as that of a changing file may. */
  public SieveException explain(Throwable failure, Origin where) {
    return key.version.isOverwritten(key.path) ? changed(origin, failure) : where.damaged(failure);
  }

  @Override
  public void checkUnchanged() {
    if (System.nanoTime() - lastCheck > CHECK_NANOS) {
      checkNow();
    }
  }

  /** Throws unless all that has been read so far was of this version. */
  public void checkNow() {
    lastCheck = System.nanoTime();
    if (key.version.isOverwritten(key.path)) {
      throw changed(origin, null);
    }
  }

  /** A test of whether the path still has this version. It works after the file is closed. */
  public BooleanSupplier isCurrent() {
    Key opened = key;
    return () -> opened.version.equals(FileVersion.at(opened.path));
  }

  /** Closes a resource with this file. */
  public synchronized void holding(Resource resource) {
    resources.add(resource);
  }

  @Override
  public synchronized void close() {
    resources.close();
  }

  FileIndex index() {
    FileIndex index = FileCache.get(key, FileIndex.class);
    if (index == null) {
      if (size() == 0) {
        throw origin.error("it is empty");
      }
      try {
        index = key.format.index(this);
      } catch (IOException e) {
        throw failure(origin, e);
      } catch (RuntimeException | StackOverflowError e) {
        throw explain(e, origin);
      }
      checkNow();
      FileCache.put(key, index, index.bytes());
    }
    return index;
  }

  private void checkRange(long offset, int length) {
    if (!holds(offset, length)) {
      throw origin.error(
          "it is truncated or damaged: it has %d bytes, and refers to %d at offset %d"
              .formatted(size(), length, offset));
    }
  }

  private void closeChannel() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(origin, e);
    }
  }
}
