package dev.sieve.runtime.scan.types;

import com.google.common.collect.Lists;
import dev.sieve.runtime.vector.ValueType;
import java.util.List;
import java.util.UUID;

/**
 * The type of a stored column, whatever its format.
 *
 * @param size the bytes of a number or of a fixed binary, or the digits of a decimal. It is -1 for
 *     a binary of any length
 * @param scale the digits after the point of a decimal, or of the seconds of a time
 * @param children a list's item, a struct's fields, or a map's key and value
 * @param foreignName the format's name for a type that is {@link Kind#UNKNOWN}
 */
public record DataType(
    Kind kind, int size, int scale, List<DataField> children, String foreignName) {
  /** The digits of Arrow's widest decimal. */
  public static final int MAX_DIGITS = 76;

  /** Deeper nesting is taken for damage. */
  public static final int MAX_DEPTH = 64;

  private static final int MILLISECOND_DIGITS = 3;

  public enum Kind {
    NULL,
    BOOLEAN,
    SIGNED,
    UNSIGNED,
    FLOAT,
    DECIMAL,
    TEXT,
    BINARY,
    UUID,
    DATE,
    TIME,
    TIMESTAMP,
    /** A timestamp that counts from the epoch in UTC. */
    INSTANT,
    DURATION,
    MONTHS,
    LIST,
    STRUCT,
    MAP,
    /** SQL has no type for it. */
    UNKNOWN
  }

  public static DataType of(Kind kind) {
    return sized(kind, kind == Kind.BINARY ? -1 : 0);
  }

  public static DataType sized(Kind kind, int size) {
    return new DataType(kind, size, 0, List.of(), "");
  }

  public static DataType time(Kind kind, int digits) {
    return new DataType(kind, 0, digits, List.of(), "");
  }

  public static DataType decimal(int precision, int scale) {
    return precision < 1 || precision > MAX_DIGITS || scale < -MAX_DIGITS || scale > MAX_DIGITS
        ? unknown("DECIMAL(" + precision + ", " + scale + ")")
        : new DataType(Kind.DECIMAL, precision, scale, List.of(), "");
  }

  public static DataType unknown(String foreignName) {
    return new DataType(Kind.UNKNOWN, 0, 0, List.of(), foreignName);
  }

  public static DataType list(DataType item) {
    return nested(Kind.LIST, List.of(new DataField("item", item, true)));
  }

  public static DataType map(DataType key, DataType value) {
    return nested(
        Kind.MAP, List.of(new DataField("key", key, true), new DataField("value", value, true)));
  }

  public static DataType struct(List<DataField> fields) {
    return fields.isEmpty()
        ? unknown("struct without fields")
        : nested(
            Kind.STRUCT,
            DataField.uniquelyNamed(
                Lists.transform(fields, field -> new DataField(field.name(), field.type(), true))));
  }

  static DataType nested(Kind kind, List<DataField> children) {
    return children.stream()
        .map(DataField::type)
        .filter(type -> type.kind == Kind.UNKNOWN)
        .findFirst()
        .orElse(new DataType(kind, 0, 0, children, ""));
  }

  public DataType child(int index) {
    return children.get(index).type();
  }

  public boolean isInteger() {
    return kind == Kind.SIGNED || kind == Kind.UNSIGNED;
  }

  public boolean isFixedWidth() {
    return kind != Kind.TEXT && kind != Kind.BINARY && children.isEmpty();
  }

  /** Whether it counts seconds, or their {@link #scale} digits. */
  public boolean isTime() {
    return kind == Kind.TIME
        || kind == Kind.TIMESTAMP
        || kind == Kind.INSTANT
        || kind == Kind.DURATION;
  }

  /** The most digits that a time, or one inside, has beyond Calcite's milliseconds. */
  public int finerDigits() {
    int digits = isTime() ? Math.max(0, scale - MILLISECOND_DIGITS) : 0;
    for (DataField child : children) {
      digits = Math.max(digits, child.type().finerDigits());
    }
    return digits;
  }

  /**
   * The form in which a format gives the values to a {@link Conversion}. An unsigned integer is its
   * bits, and a time the count of its unit. A list is a {@link List}, a struct an {@code Object[]},
   * and a map a {@link Map}.
   */
  public ValueType form() {
    return switch (kind) {
      case BOOLEAN -> ValueType.BOOLEAN;
      case SIGNED ->
          switch (size) {
            case Byte.BYTES -> ValueType.BYTE;
            case Short.BYTES -> ValueType.SHORT;
            case Integer.BYTES -> ValueType.INT;
            default -> ValueType.LONG;
          };
      case UNSIGNED, TIME, TIMESTAMP, INSTANT, DURATION -> ValueType.LONG;
      case DATE, MONTHS -> ValueType.INT;
      case FLOAT -> size == Double.BYTES ? ValueType.DOUBLE : ValueType.FLOAT;
      case DECIMAL -> ValueType.DECIMAL;
      case TEXT -> ValueType.TEXT;
      case BINARY -> ValueType.BINARY;
      case NULL, UUID, LIST, STRUCT, MAP, UNKNOWN -> ValueType.OBJECT;
    };
  }

  /** The digits after the point of the milliseconds that a time's counts stand for. */
  public int millisecondScale() {
    return scale - MILLISECOND_DIGITS;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case SIGNED -> "INT" + size * Byte.SIZE;
      case UNSIGNED -> "UINT" + size * Byte.SIZE;
      case FLOAT -> size == Double.BYTES ? "DOUBLE" : "REAL";
      case DECIMAL -> "DECIMAL(" + size + ", " + scale + ")";
      case TEXT -> "VARCHAR";
      case BINARY -> size < 0 ? "VARBINARY" : "BINARY(" + size + ")";
      case TIME, TIMESTAMP, DURATION -> kind + "(" + scale + ")";
      case INSTANT -> "TIMESTAMP(" + scale + ") WITH LOCAL TIME ZONE";
      case LIST, STRUCT, MAP -> kind.toString() + children;
      case UNKNOWN -> foreignName;
      case NULL, BOOLEAN, UUID, DATE, MONTHS -> kind.toString();
    };
  }
}
