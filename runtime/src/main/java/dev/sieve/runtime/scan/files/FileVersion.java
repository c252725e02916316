package dev.sieve.runtime.scan.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * What tells one state of a file from another.
 *
 * @param key identifies the file whatever its name, where the file system can
 */
record FileVersion(long size, FileTime modified, @Nullable Object key) {
  static FileVersion of(BasicFileAttributes file) {
    return new FileVersion(file.size(), file.lastModifiedTime(), file.fileKey());
  }

  /** The version that is at a path now, or null if there is none. */
  static @Nullable FileVersion at(Path path) {
    try {
      return of(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (IOException gone) {
      return null;
    }
  }

  /** Whether this same file has been written to since. Renaming another over it does no harm. */
  boolean isOverwritten(Path path) {
    FileVersion now = at(path);
    return now != null && key != null && key.equals(now.key) && !equals(now);
  }
}
