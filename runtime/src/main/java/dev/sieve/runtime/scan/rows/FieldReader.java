package dev.sieve.runtime.scan.rows;

import org.jspecify.annotations.Nullable;

/** Generated accessors for rows that are neither arrays nor single values. */
public abstract class FieldReader {
  public abstract @Nullable Object get(Object row, int field);

  /** Reads a field of a primitive integer type without boxing it. */
  public abstract long getLong(Object row, int field);
}
