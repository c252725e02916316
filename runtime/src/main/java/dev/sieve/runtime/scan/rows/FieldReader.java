package dev.sieve.runtime.scan.rows;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.LongVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of a row. Rows that are neither arrays nor single values get a generated one.
 */
public abstract class FieldReader {
  /** For rows that are {@code Object[]}s. */
  public static final FieldReader ARRAYS =
      new FieldReader() {
        @Override
        public @Nullable Object get(@Nullable Object row, int field) {
          return ((Object[]) requireNonNull(row))[field];
        }
      };

  /** For rows that are their only value. */
  public static final FieldReader SCALARS =
      new FieldReader() {
        @Override
        public @Nullable Object get(@Nullable Object row, int field) {
          return row;
        }
      };

  public abstract @Nullable Object get(@Nullable Object row, int field);

  /** Whether a field is of a primitive integer type. */
  public boolean isPrimitive(int field) {
    return false;
  }

  /** Reads such a field without boxing it. */
  public long getLong(@Nullable Object row, int field) {
    return LongVector.toLong(requireNonNull(get(row, field)));
  }
}
