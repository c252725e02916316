package dev.sieve.runtime.scan.parquet;

import dev.sieve.runtime.scan.types.DataType;
import dev.sieve.runtime.scan.types.DataType.Kind;
import java.util.Set;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The type of a primitive column, by its logical type or else by the older converted type. */
final class LeafTypes {
  private static final int UUID_BYTES = 16;
  private static final int INTERVAL_BYTES = 12;

  private LeafTypes() {}

  /** What an annotation says, or null if there is none that is known and suits the column. */
  static @Nullable DataType annotated(SchemaElement element) {
    LogicalType logical = element.logicalType;
    DataType type =
        logical != null && logical.isSet()
            ? logical(logical)
            : element.converted_type == null ? null : converted(element);
    return type != null && suits(type, element) ? type : null;
  }

  static DataType physical(SchemaElement element) {
    return switch (element.type) {
      case BOOLEAN -> DataType.of(Kind.BOOLEAN);
      case INT32 -> DataType.sized(Kind.SIGNED, Integer.BYTES);
      case INT64 -> DataType.sized(Kind.SIGNED, Long.BYTES);
      case INT96 -> DataType.time(Kind.TIMESTAMP, 9);
      case FLOAT -> DataType.sized(Kind.FLOAT, Float.BYTES);
      case DOUBLE -> DataType.sized(Kind.FLOAT, Double.BYTES);
      case BYTE_ARRAY -> DataType.of(Kind.BINARY);
      case FIXED_LEN_BYTE_ARRAY -> DataType.sized(Kind.BINARY, element.type_length);
    };
  }

  private static @Nullable DataType logical(LogicalType type) {
    return switch (type.getSetField()) {
      case STRING, ENUM, JSON -> DataType.of(Kind.TEXT);
      case DECIMAL -> DataType.decimal(type.getDECIMAL().precision, type.getDECIMAL().scale);
      case DATE -> DataType.of(Kind.DATE);
      case TIME -> time(Kind.TIME, type.getTIME().unit);
      case TIMESTAMP ->
          time(
              type.getTIMESTAMP().isAdjustedToUTC ? Kind.INSTANT : Kind.TIMESTAMP,
              type.getTIMESTAMP().unit);
      case INTEGER ->
          DataType.sized(
              type.getINTEGER().isSigned ? Kind.SIGNED : Kind.UNSIGNED,
              type.getINTEGER().bitWidth / Byte.SIZE);
      case UNKNOWN -> DataType.of(Kind.NULL);
      case UUID -> DataType.of(Kind.UUID);
      case FLOAT16 -> DataType.sized(Kind.FLOAT, Float.BYTES);
      default -> null;
    };
  }

  private static @Nullable DataType converted(SchemaElement element) {
    return switch (element.converted_type) {
      case UTF8, ENUM, JSON -> DataType.of(Kind.TEXT);
      case DECIMAL -> DataType.decimal(element.precision, element.scale);
      case DATE -> DataType.of(Kind.DATE);
      case TIME_MILLIS -> DataType.time(Kind.TIME, 3);
      case TIME_MICROS -> DataType.time(Kind.TIME, 6);
      case TIMESTAMP_MILLIS -> DataType.time(Kind.INSTANT, 3);
      case TIMESTAMP_MICROS -> DataType.time(Kind.INSTANT, 6);
      case INT_8 -> DataType.sized(Kind.SIGNED, 1);
      case INT_16 -> DataType.sized(Kind.SIGNED, 2);
      case INT_32 -> DataType.sized(Kind.SIGNED, 4);
      case INT_64 -> DataType.sized(Kind.SIGNED, 8);
      case UINT_8 -> DataType.sized(Kind.UNSIGNED, 1);
      case UINT_16 -> DataType.sized(Kind.UNSIGNED, 2);
      case UINT_32 -> DataType.sized(Kind.UNSIGNED, 4);
      case UINT_64 -> DataType.sized(Kind.UNSIGNED, 8);
      case INTERVAL -> DataType.time(Kind.DURATION, 3);
      default -> null;
    };
  }

  private static @Nullable DataType time(Kind kind, TimeUnit unit) {
    int digits = unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : unit.isSetNANOS() ? 9 : 0;
    return digits == 0 ? null : DataType.time(kind, digits);
  }

  private static boolean suits(DataType type, SchemaElement element) {
    Type physical = element.type;
    int fixed = physical == Type.FIXED_LEN_BYTE_ARRAY ? element.type_length : -1;
    boolean bytes = physical == Type.BYTE_ARRAY || fixed > 0;
    boolean integer = physical == Type.INT32 || physical == Type.INT64;
    return switch (type.kind()) {
      case TEXT -> bytes;
      case DECIMAL -> bytes || integer;
      case SIGNED, UNSIGNED ->
          physical == Type.INT64
              ? type.size() == Long.BYTES
              : integer && Set.of(1, 2, 4).contains(type.size());
      case DATE -> physical == Type.INT32;
      case TIME -> integer;
      case TIMESTAMP, INSTANT -> physical == Type.INT64;
      case DURATION -> fixed == INTERVAL_BYTES;
      case UUID -> fixed == UUID_BYTES;
      case FLOAT -> fixed == 2;
      default -> true;
    };
  }
}
