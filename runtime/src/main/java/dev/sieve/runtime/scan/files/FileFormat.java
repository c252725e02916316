package dev.sieve.runtime.scan.files;

import java.io.IOException;
import java.util.Set;

/** A format of columnar files. It is compared by identity. */
public interface FileFormat {
  /** Its name in messages. */
  String name();

  /** The extensions of its files, in lower case. */
  Set<String> extensions();

  /** The text with which a file begins, by which one without an extension is known. */
  String magic();

  /** Whether a file says which values its parts hold. */
  boolean hasStatistics();

  /** Reads the schema of a file, and where its rows lie. */
  FileIndex index(OpenFile file) throws IOException;
}
