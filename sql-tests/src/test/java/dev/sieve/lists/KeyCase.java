package dev.sieve.lists;

import com.google.common.base.Splitter;
import dev.sieve.data.HeapTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/**
 * A type of key, values for a column of it, and items that Calcite's {@code =} compares with it.
 */
record KeyCase(String name, RelProtoDataType type, List<Object> values, List<String> items) {
  private static final String UUID_TEXT = "123e4567-e89b-12d3-a456-42661417400";

  static List<KeyCase> all() {
    return Stream.of(integers(), fractions(), times(), strings()).flatMap(List::stream).toList();
  }

  private static List<KeyCase> integers() {
    String small = "-129; -128; -1; 0; 1; 2; 3; 127; 128; 255; 256; 2.0; 1.5; 3E0; 0.5E0";
    String wide = small + "; 32767; 65535; 65537; 2147483647; -2147483648; 4294967295; 4294967297";
    return List.of(
        of(SqlTypeName.BOOLEAN, List.of(true, false), "true; false; 1 = 2"),
        of(
            SqlTypeName.TINYINT,
            List.of((byte) -128, (byte) -1, (byte) 0, (byte) 2, (byte) 127),
            wide),
        of(SqlTypeName.SMALLINT, List.of((short) -1, (short) 1, (short) 3, (short) 32767), wide),
        of(
            SqlTypeName.INTEGER,
            List.of(Integer.MIN_VALUE, -1, 0, 1, 2, 3, 7, Integer.MAX_VALUE),
            wide + "; '7'; 1 + 2; abs(-7); cast(1 as bigint)"),
        of(
            SqlTypeName.BIGINT,
            List.of(Long.MIN_VALUE, 0L, 1L, 4294967297L, 1L << 53, (1L << 53) + 1, Long.MAX_VALUE),
            "0; 1; 2; 4294967297; 9007199254740993; 9007199254740992E0; 9223372036854775807;"
                + " -9223372036854775808"),
        of(
            SqlTypeName.UTINYINT,
            List.of(UByte.valueOf(0), UByte.valueOf(128), UByte.MAX),
            "-1; 0; 128; 255; 256"),
        of(SqlTypeName.USMALLINT, List.of(UShort.valueOf(1), UShort.MAX), "-1; 1; 65535; 65537"),
        of(
            SqlTypeName.UINTEGER,
            List.of(UInteger.valueOf(1), UInteger.MAX),
            "cast(1 as integer unsigned); cast(2 as integer unsigned); 4294967295; 4294967297"),
        of(
            SqlTypeName.UBIGINT,
            List.of(ULong.valueOf(1), ULong.valueOf(5), ULong.valueOf(Long.MAX_VALUE), ULong.MAX),
            "cast(1 as bigint unsigned); cast(2 as bigint unsigned);"
                + " cast(9223372036854775807 as bigint unsigned)"));
  }

  private static List<KeyCase> fractions() {
    String floats =
        "0; 0E0; 0.1; 0.1E0; 1.5; 3; 16777217; cast(0.1 as real); cast('NaN' as double);"
            + " cast('Infinity' as double); cast('-0.0' as double)";
    return List.of(
        new KeyCase(
            "DECIMAL(8, 2)",
            types -> types.createSqlType(SqlTypeName.DECIMAL, 8, 2),
            decimals("0", "1.5", "1.50", "-1.55", "100", "1E+2", "999999.99"),
            split("0.000; 1.5; 1.500; 1.549; -1.55; -1.6; 100; 1E2; 999999.99; 1000000")),
        new KeyCase(
            "DECIMAL(19, 0)",
            types -> types.createSqlType(SqlTypeName.DECIMAL, 19, 0),
            decimals("0", "7", "999999999999999999", "1000000000000000000", "9223372036854775807"),
            split("0; 7; 8; 999999999999999999; 1000000000000000000; 9223372036854775807")),
        of(
            SqlTypeName.REAL,
            List.of(0f, -0f, 0.1f, 1.5f, 16777216f, Float.NaN, Float.POSITIVE_INFINITY),
            floats),
        of(
            SqlTypeName.DOUBLE,
            List.of(0d, -0d, 0.1d, (double) 0.1f, 3d, Double.NaN, Double.POSITIVE_INFINITY),
            floats));
  }

  private static List<KeyCase> times() {
    String days =
        "date '1969-12-31'; date '1970-01-01'; '1970-01-02'; timestamp '1970-01-02 00:00:00';"
            + " timestamp '1970-01-01 00:00:00.250'; date '1970-01-01' + interval '2' day";
    return List.of(
        of(SqlTypeName.DATE, List.of(-1, 0, 1, 2, 3), days),
        of(
            SqlTypeName.TIME,
            3,
            List.of(0, 250, 1000),
            "time '00:00:00'; time '00:00:00.25'; '00:00:01'; time '23:59:59'"),
        of(
            SqlTypeName.TIMESTAMP,
            3,
            List.of(-86_400_000L, 0L, 250L, 86_400_000L, 172_800_000L),
            days),
        of(
            SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE,
            List.of(0L, 1000L),
            "timestamp with local time zone '1970-01-01 00:00:01';"
                + " timestamp with local time zone '1970-01-01 00:00:02'"),
        interval(
            org.apache.calcite.avatica.util.TimeUnit.MONTH,
            List.of(-1, 12, 13),
            "interval '1' year; interval '13' month; interval -'1' month; interval '2' month"),
        interval(
            org.apache.calcite.avatica.util.TimeUnit.SECOND,
            List.of(1500L, 60_000L, 86_400_000L),
            "interval '1.5' second; interval '1' minute; interval '1' day; interval '2' second"));
  }

  private static List<KeyCase> strings() {
    String texts =
        "''; 'a'; 'a '; 'A'; 'abc'; 'abc  '; 'abcd'; 'é'; 'Aa'; 'BB'; lower('ABC'); cast('a' as varchar)";
    String binaries = "x''; x'01'; x'0100'; x'010000'; x'0102'; x'010203'";
    return List.of(
        of(SqlTypeName.CHAR, 3, List.of("   ", "a  ", "abc", "é  "), texts),
        of(SqlTypeName.VARCHAR, 3, List.of("", "a", "a ", "abc", "é", "BB"), texts),
        of(SqlTypeName.BINARY, 2, binaries("0000", "0100", "0102"), binaries),
        of(SqlTypeName.VARBINARY, 2, binaries("", "01", "0100", "0102"), binaries),
        of(
            SqlTypeName.UUID,
            List.of(UUID.fromString(UUID_TEXT + 0), UUID.fromString(UUID_TEXT + 1)),
            "uuid '@0'; uuid '@2'; uuid '@1'; cast('@3' as uuid)".replace("@", UUID_TEXT)));
  }

  private static KeyCase of(SqlTypeName name, List<Object> values, String items) {
    return new KeyCase(name.name(), types -> types.createSqlType(name), values, split(items));
  }

  private static KeyCase of(SqlTypeName name, int precision, List<Object> values, String items) {
    return new KeyCase(
        name.name(), types -> types.createSqlType(name, precision), values, split(items));
  }

  private static KeyCase interval(
      org.apache.calcite.avatica.util.TimeUnit unit, List<Object> values, String items) {
    SqlIntervalQualifier qualifier = new SqlIntervalQualifier(unit, null, SqlParserPos.ZERO);
    return new KeyCase(
        "INTERVAL " + unit, types -> types.createSqlIntervalType(qualifier), values, split(items));
  }

  private static List<String> split(String items) {
    return Splitter.on("; ").splitToList(items);
  }

  private static List<Object> decimals(String... texts) {
    return Stream.of(texts).<Object>map(BigDecimal::new).toList();
  }

  private static List<Object> binaries(String... texts) {
    return Stream.of(texts).<Object>map(hex -> ByteString.of(hex, 16)).toList();
  }

  /** The values and a NULL. */
  HeapTable table() {
    List<@Nullable Object> column = new ArrayList<>(values);
    column.add(null);
    return Db.column(type, column);
  }

  @Override
  public String toString() {
    return name;
  }
}
