package dev.sieve.expression;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/**
 * A numeric type, and how a table holds its values.
 *
 * @param sql the name in a CAST, which a Java type lacks
 */
record NumberType(@Nullable String sql, RelProtoDataType type, Function<BigDecimal, Object> box) {
  static final List<NumberType> ALL =
      List.of(
          new NumberType("TINYINT", SqlTypeName.TINYINT, BigDecimal::byteValueExact),
          new NumberType("SMALLINT", SqlTypeName.SMALLINT, BigDecimal::shortValueExact),
          new NumberType("INTEGER", SqlTypeName.INTEGER, BigDecimal::intValueExact),
          new NumberType("BIGINT", SqlTypeName.BIGINT, BigDecimal::longValueExact),
          new NumberType(
              "TINYINT UNSIGNED", SqlTypeName.UTINYINT, n -> UByte.valueOf(n.longValueExact())),
          new NumberType(
              "SMALLINT UNSIGNED", SqlTypeName.USMALLINT, n -> UShort.valueOf(n.intValueExact())),
          new NumberType(
              "INTEGER UNSIGNED", SqlTypeName.UINTEGER, n -> UInteger.valueOf(n.longValueExact())),
          new NumberType(
              "BIGINT UNSIGNED", SqlTypeName.UBIGINT, n -> ULong.valueOf(n.toBigIntegerExact())),
          new NumberType("REAL", SqlTypeName.REAL, BigDecimal::floatValue),
          new NumberType("DOUBLE", SqlTypeName.DOUBLE, BigDecimal::doubleValue),
          NumberType.decimal(10, 2),
          NumberType.decimal(19, 0),
          NumberType.decimal(19, 10),
          new NumberType(
              null, types -> types.createJavaType(Long.class), BigDecimal::longValueExact),
          new NumberType(
              null, types -> types.createJavaType(Integer.class), BigDecimal::intValueExact),
          new NumberType(null, types -> types.createJavaType(BigDecimal.class), n -> n));

  NumberType(String sql, SqlTypeName name, Function<BigDecimal, Object> box) {
    this(sql, types -> types.createSqlType(name), box);
  }

  static NumberType decimal(int precision, int scale) {
    return new NumberType(
        "DECIMAL(" + precision + ", " + scale + ")",
        types -> types.createSqlType(SqlTypeName.DECIMAL, precision, scale),
        number -> {
          BigDecimal scaled = number.setScale(scale, RoundingMode.UNNECESSARY);
          if (scaled.precision() > precision) {
            throw new ArithmeticException();
          }
          return scaled;
        });
  }

  boolean isApproximate() {
    return "REAL".equals(sql) || "DOUBLE".equals(sql);
  }

  boolean isUnsigned() {
    return sql != null && sql.endsWith("UNSIGNED");
  }

  boolean holds(BigDecimal number) {
    try {
      return box.apply(number) != null;
    } catch (ArithmeticException | NumberFormatException outOfRange) {
      return false;
    }
  }
}
