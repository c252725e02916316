package dev.sieve.scalar;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.sql.type.SqlTypeName.ANY;
import static org.apache.calcite.sql.type.SqlTypeName.BIGINT;
import static org.apache.calcite.sql.type.SqlTypeName.BINARY;
import static org.apache.calcite.sql.type.SqlTypeName.BOOLEAN;
import static org.apache.calcite.sql.type.SqlTypeName.CHAR;
import static org.apache.calcite.sql.type.SqlTypeName.DATE;
import static org.apache.calcite.sql.type.SqlTypeName.DECIMAL;
import static org.apache.calcite.sql.type.SqlTypeName.DOUBLE;
import static org.apache.calcite.sql.type.SqlTypeName.FLOAT;
import static org.apache.calcite.sql.type.SqlTypeName.INTEGER;
import static org.apache.calcite.sql.type.SqlTypeName.REAL;
import static org.apache.calcite.sql.type.SqlTypeName.SMALLINT;
import static org.apache.calcite.sql.type.SqlTypeName.TIME;
import static org.apache.calcite.sql.type.SqlTypeName.TIMESTAMP;
import static org.apache.calcite.sql.type.SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
import static org.apache.calcite.sql.type.SqlTypeName.TINYINT;
import static org.apache.calcite.sql.type.SqlTypeName.UBIGINT;
import static org.apache.calcite.sql.type.SqlTypeName.UINTEGER;
import static org.apache.calcite.sql.type.SqlTypeName.USMALLINT;
import static org.apache.calcite.sql.type.SqlTypeName.UTINYINT;
import static org.apache.calcite.sql.type.SqlTypeName.VARBINARY;
import static org.apache.calcite.sql.type.SqlTypeName.VARCHAR;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.DataContexts;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/** A type, and its hardest values in ascending order, as Calcite's generated code holds them. */
record TypeSample(RelDataType type, List<?> values) {
  static final RelDataTypeFactory TYPES = new JavaTypeFactoryImpl();
  static final RexBuilder REX = new RexBuilder(TYPES);

  static final List<TypeSample> ALL =
      List.of(
          of(BOOLEAN, false, true),
          of(TINYINT, Byte.MIN_VALUE, (byte) 0, Byte.MAX_VALUE),
          of(SMALLINT, Short.MIN_VALUE, (short) 0, Short.MAX_VALUE),
          of(INTEGER, Integer.MIN_VALUE, 0, (1 << 24) + 1, Integer.MAX_VALUE),
          of(BIGINT, Long.MIN_VALUE, 0L, (1L << 53) + 1, Long.MAX_VALUE),
          of(TYPES.createJavaType(Integer.class), Integer.MIN_VALUE, 0, Integer.MAX_VALUE),
          of(UTINYINT, UByte.valueOf(0), UByte.MAX),
          of(USMALLINT, UShort.valueOf(0), UShort.MAX),
          of(UINTEGER, UInteger.valueOf(0), UInteger.MAX),
          of(UBIGINT, ULong.valueOf(0), ULong.valueOf(BigInteger.ONE.shiftLeft(63)), ULong.MAX),
          decimal(2, 0, "-99", "0", "99"),
          decimal(5, 2, "-999.99", "0.00", "0.3333333333333333", "1.0", "1.00", "999.99"),
          decimal(10, 0, "-9999999999", "0", "9999999999"),
          decimal(12, 4, "-99999999.9999", "0.0001", "0.3333333333333333", "99999999.9999"),
          decimal(19, 0, "-9999999999999999999", "0", "9999999999999999999"),
          of(REAL, -Float.MAX_VALUE, -0f, 0f, 0.1f, Float.POSITIVE_INFINITY, Float.NaN),
          of(FLOAT, -Double.MAX_VALUE, -0d, 0d, 0.1, Double.POSITIVE_INFINITY, Double.NaN),
          of(DOUBLE, -Double.MAX_VALUE, -0d, 0d, 0.1, Double.POSITIVE_INFINITY, Double.NaN),
          sized(CHAR, 2, "  ", "a ", "ab"),
          sized(CHAR, 4, "a   ", "abc ", "abcd"),
          sized(VARCHAR, 2, "", "a", "a ", "ab"),
          sized(VARCHAR, 4, "", "a", "a ", "abc", "abcd"),
          of(VARCHAR, "", "a", "a ", "abcdefgh", "abcdefgi"),
          sized(BINARY, 2, bytes("0000"), bytes("01ff")),
          sized(VARBINARY, 2, bytes(""), bytes("01"), bytes("0100")),
          of(VARBINARY, bytes(""), bytes("01"), bytes("01020304")),
          of(DATE, -719162, -1, 0, 2932896),
          sized(TIME, 0, 0, 86_399_000),
          sized(TIME, 3, 0, 1, 86_399_999),
          sized(TIMESTAMP, 0, -1000L, 0L, 253402300799000L),
          sized(TIMESTAMP, 3, -1L, 0L, 999L, 253402300799999L),
          sized(TIMESTAMP_WITH_LOCAL_TIME_ZONE, 3, -1L, 0L, 999L),
          interval(TimeUnit.YEAR, -12, 0, 1188),
          interval(TimeUnit.MONTH, -1, 0, 99),
          interval(TimeUnit.DAY, -86_400_000L, 0L),
          interval(TimeUnit.SECOND, -1L, 0L, 99_999L),
          of(SqlTypeName.UUID, new UUID(0, 1), new UUID(1, 0)),
          of(ANY, 1, "a"));

  RexNode column(int index) {
    return new RexInputRef(index, type);
  }

  /** Compiles expressions with Calcite, to a function from a row of these types to their values. */
  static Function<Object[], @Nullable Object[]> compile(
      List<RexNode> expressions, TypeSample... columns) {
    RelDataTypeFactory.Builder row = TYPES.builder();
    for (TypeSample column : columns) {
      row.add("C" + row.getFieldCount(), column.type);
    }
    var code = RexExecutorImpl.getExecutable(REX, expressions, row.build()).getFunction();
    return values -> requireNonNull(code.apply(DataContexts.of(Map.of("inputRecord", values))));
  }

  @Override
  public String toString() {
    return type.toString();
  }

  private static TypeSample of(RelDataType type, Object... values) {
    return new TypeSample(TYPES.createTypeWithNullability(type, true), List.of(values));
  }

  private static TypeSample of(SqlTypeName name, Object... values) {
    return of(TYPES.createSqlType(name), values);
  }

  private static TypeSample sized(SqlTypeName name, int precision, Object... values) {
    return of(TYPES.createSqlType(name, precision), values);
  }

  private static TypeSample decimal(int precision, int scale, String... values) {
    return of(
        TYPES.createSqlType(DECIMAL, precision, scale),
        Stream.of(values).map(BigDecimal::new).toArray());
  }

  private static TypeSample interval(TimeUnit unit, Object... values) {
    return of(
        TYPES.createSqlIntervalType(new SqlIntervalQualifier(unit, null, SqlParserPos.ZERO)),
        values);
  }

  private static ByteString bytes(String hex) {
    return ByteString.of(hex, 16);
  }
}
