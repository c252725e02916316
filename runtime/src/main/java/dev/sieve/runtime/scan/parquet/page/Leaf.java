package dev.sieve.runtime.scan.parquet.page;

import dev.sieve.runtime.scan.types.DataType;
import org.apache.parquet.format.Type;

/**
 * A primitive column of a file.
 *
 * @param index its place in a row group
 * @param length the bytes of a fixed-length value
 * @param maxDefinition the definition level of a value that is not NULL
 * @param maxRepetition the number of lists that it lies in
 * @param ordered whether the format defines an order for its statistics
 * @param julian whether its values are {@link JulianDates}
 */
public record Leaf(
    int index,
    Type physical,
    int length,
    DataType type,
    int maxDefinition,
    int maxRepetition,
    boolean ordered,
    boolean julian) {

  /** The bytes of a plain value, or 0 for booleans and byte arrays. */
  public int width() {
    return switch (physical) {
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> length;
      case BOOLEAN, BYTE_ARRAY -> 0;
    };
  }
}
