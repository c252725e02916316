package dev.sieve.remote.run;

import dev.sieve.remote.product.Capability;
import dev.sieve.remote.text.RemoteDialect;
import dev.sieve.runtime.SieveException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Reads one column of a result, into the form in which Calcite's operators hold its type. */
@FunctionalInterface
interface ColumnReader {
  /** The value in the current row. */
  @Nullable Object read() throws SQLException;

  /**
   * The reader for a column.
   *
   * @param zone that of Sieve's connection
   */
  static ColumnReader of(
      ResultSet rows, int column, RelDataType type, RemoteDialect dialect, TimeZone zone)
      throws SQLException {
    SqlTypeName name = type.getSqlTypeName();
    ColumnReader time = TimeReader.of(rows, column, type, dialect, zone);
    if (time != null) {
      return time;
    } else if (SqlTypeName.INT_TYPES.contains(name)) {
      return () -> convert(rows.getObject(column), value -> integer(value, name, rows, column));
    }
    return switch (name) {
      case BOOLEAN -> () -> unlessNull(rows.getBoolean(column), rows);
      case REAL -> () -> unlessNull(rows.getFloat(column), rows);
      case FLOAT, DOUBLE ->
          dialect.has(Capability.WIDE_INTEGERS)
              ? () -> convert(rows.getObject(column), value -> number(value, name).doubleValue())
              : () -> unlessNull(rows.getDouble(column), rows);
      case DECIMAL -> () -> convert(rows.getObject(column), value -> decimal(value, type));
      case CHAR, VARCHAR -> () -> rows.getString(column);
      case BINARY, VARBINARY -> () -> convert(rows.getBytes(column), ByteString::new);
      case UUID ->
          () ->
              convert(
                  rows.getObject(column),
                  value -> value instanceof UUID ? value : UUID.fromString(rows.getString(column)));
      case ARRAY -> () -> convert(rows.getArray(column), SqlFunctions::arrayToList);
      default -> () -> rows.getObject(column);
    };
  }

  /** Drivers differ in how they round a fraction, which Calcite cuts off. */
  private static Object integer(Object value, SqlTypeName type, ResultSet rows, int column)
      throws SQLException {
    if (value instanceof Long || value instanceof Integer || value instanceof Short) {
      return narrow(((Number) value).longValue(), type);
    }
    return value instanceof Number || value instanceof String
        ? truncate(new BigDecimal(number(value, type).toString()), type)
        : narrow(rows.getLong(column), type);
  }

  /** A database pads a quotient with zeros, which are dropped down to the type's scale. */
  private static BigDecimal decimal(Object value, RelDataType type) {
    BigDecimal exact =
        value instanceof BigDecimal given
            ? given
            : new BigDecimal(number(value, SqlTypeName.DECIMAL).toString());
    return exact.scale() <= type.getScale() || RelDataTypeFactoryImpl.isJavaType(type)
        ? exact
        : exact.setScale(
            Math.max(type.getScale(), exact.stripTrailingZeros().scale()),
            RoundingMode.UNNECESSARY);
  }

  /** SQLite keeps any value in any column, and its driver would read a text as zero. */
  private static Number number(Object value, SqlTypeName type) {
    try {
      return value instanceof Number number ? number : new BigDecimal(value.toString());
    } catch (NumberFormatException e) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT,
          "A remote database gave '" + value + "' for a column of type " + type,
          e);
    }
  }

  private static @Nullable Object unlessNull(Object value, ResultSet rows) throws SQLException {
    return rows.wasNull() ? null : value;
  }

  private static Object truncate(BigDecimal value, SqlTypeName type) {
    BigInteger whole = value.toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw overflow(value, type);
    }
    return narrow(whole.longValue(), type);
  }

  /** A sum is wider in most databases than in Calcite, and some drivers would wrap it. */
  private static Object narrow(long value, SqlTypeName type) {
    Number narrow =
        switch (type) {
          case TINYINT -> (Number) (byte) value;
          case SMALLINT -> (Number) (short) value;
          case INTEGER -> (Number) (int) value;
          default -> (Number) value;
        };
    if (narrow.longValue() != value) {
      throw overflow(value, type);
    }
    return narrow;
  }

  private static SieveException overflow(Number value, SqlTypeName type) {
    return new SieveException(
        SieveException.Reason.NUMERIC_OVERFLOW,
        "A remote database gave "
            + value
            + ", which is out of range for "
            + type
            + ". Widen what it is computed from, with CAST(... AS "
            + (type == SqlTypeName.BIGINT ? "DOUBLE" : "BIGINT")
            + ")");
  }

  /** Turns a value that is not NULL into Calcite's form. */
  interface Conversion<T> {
    @Nullable Object apply(T value) throws SQLException;
  }

  static <T> @Nullable Object convert(@Nullable T value, Conversion<T> conversion)
      throws SQLException {
    return value == null ? null : conversion.apply(value);
  }
}
