package dev.sieve.differential;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * The SQL type of all values of one random database. The evaluator works on small integers, and
 * each type maps those to its own values in the same order.
 */
enum ValueType {
  INTEGER("INTEGER", "%s", "%s"),
  DECIMAL("DECIMAL(9,2)", "CAST((%s) * 0.25 AS DECIMAL(9,2))", "%s"),
  DOUBLE("DOUBLE", "(%s) * 0.25E0", "%s"),
  VARCHAR(
      "VARCHAR(11)",
      "('key ' || CAST(5000000 + (%s) AS VARCHAR(7)))",
      "(CAST(SUBSTRING(%s FROM 5) AS INTEGER) - 5000000)"),
  DATE(
      "DATE",
      "TIMESTAMPADD(DAY, CAST(%s AS INTEGER), DATE '1970-01-01')",
      "TIMESTAMPDIFF(DAY, DATE '1970-01-01', %s)"),
  TIMESTAMP(
      "TIMESTAMP(3)",
      "TIMESTAMPADD(SECOND, CAST(%s AS INTEGER), TIMESTAMP '1970-01-01 00:00:00.250')",
      "TIMESTAMPDIFF(SECOND, TIMESTAMP '1970-01-01 00:00:00.250', %s)");

  private static final int TEXT_OFFSET = 5_000_000;
  private static final BigDecimal STEP = new BigDecimal("0.25");

  private final String sql;
  private final String fromInteger;
  private final String toNumber;

  ValueType(String sql, String fromInteger, String toNumber) {
    this.sql = sql;
    this.fromInteger = fromInteger;
    this.toNumber = toNumber;
  }

  String sql() {
    return sql;
  }

  /** Returns the value that stands for an integer expression, such as a count. */
  String encode(String integer) {
    return fromInteger.formatted(integer);
  }

  /** Returns a sum or a difference, given how to compute it from its operands as numbers. */
  String compute(String template, String... operands) {
    String result = template.formatted(Arrays.stream(operands).map(toNumber::formatted).toArray());
    return toNumber.equals("%s") ? result : encode(result);
  }

  /** Returns a cast that changes no value. */
  String widen(String value) {
    return switch (this) {
      case INTEGER -> "CAST(%s AS BIGINT)".formatted(value);
      case DECIMAL -> "CAST(%s AS DECIMAL(15,4))".formatted(value);
      case DOUBLE -> "CAST(CAST(%s AS REAL) AS DOUBLE)".formatted(value);
      case VARCHAR -> "CAST(%s AS VARCHAR)".formatted(value);
      case DATE -> "CAST(CAST(%s AS TIMESTAMP) AS DATE)".formatted(value);
      case TIMESTAMP -> "CAST(%s AS TIMESTAMP(3))".formatted(value);
    };
  }

  /** Returns a cast that cuts or rounds its operand, to the value that {@link #narrowed} gives. */
  String narrow(String value) {
    return switch (this) {
      case INTEGER -> "CAST(%s * 0.5 AS INTEGER)".formatted(value);
      case DECIMAL -> "CAST(%s * 2 AS DECIMAL(7,0))".formatted(value);
      case DOUBLE -> "CAST(CAST(%s * 2 AS INTEGER) AS DOUBLE)".formatted(value);
      case VARCHAR -> "CAST(CAST(%s || 'z' AS VARCHAR) AS VARCHAR(11))".formatted(value);
      case DATE -> "CAST(CAST(%s AS TIMESTAMP) + INTERVAL '13' HOUR AS DATE)".formatted(value);
      case TIMESTAMP ->
          "(CAST(CAST(%s AS DATE) AS TIMESTAMP(3)) + INTERVAL '0.25' SECOND)".formatted(value);
    };
  }

  @Nullable Integer narrowed(@Nullable Integer value) {
    if (value == null) {
      return null;
    }
    return switch (this) {
      case INTEGER -> value / 2;
      case DECIMAL, DOUBLE -> value / 2 * 4;
      case VARCHAR, DATE -> value;
      case TIMESTAMP -> Math.floorDiv(value, 86_400) * 86_400;
    };
  }

  String literal(@Nullable Integer value) {
    if (value == null) {
      return "CAST(NULL AS " + sql + ")";
    }
    return switch (this) {
      case INTEGER, DECIMAL -> stored(value, false).toString();
      case DOUBLE -> stored(value, false) + "E0";
      case VARCHAR -> "'" + stored(value, false) + "'";
      case DATE -> "DATE '" + LocalDate.ofEpochDay(value) + "'";
      case TIMESTAMP ->
          "TIMESTAMP '" + DateTimeUtils.unixTimestampToString((Long) stored(value, false), 3) + "'";
    };
  }

  /** Returns a value as a table holds it. */
  Object stored(int value, boolean negativeZero) {
    return switch (this) {
      case INTEGER, DATE -> Integer.valueOf(value);
      case DECIMAL -> STEP.multiply(BigDecimal.valueOf(value));
      case DOUBLE -> Double.valueOf(value == 0 && negativeZero ? -0.0 : value * 0.25);
      case VARCHAR -> "key " + (TEXT_OFFSET + value);
      case TIMESTAMP -> Long.valueOf(value * 1000L + 250);
    };
  }

  /** Reads a value as JDBC prints it, or as Calcite holds it. */
  int parse(String text) {
    boolean internal = text.lastIndexOf('-') <= 0;
    return switch (this) {
      case INTEGER -> new BigDecimal(text).intValueExact();
      case DECIMAL, DOUBLE -> new BigDecimal(text).divide(STEP).intValueExact();
      case VARCHAR -> Integer.parseInt(text.substring("key ".length())) - TEXT_OFFSET;
      case DATE -> internal ? Integer.parseInt(text) : DateTimeUtils.dateStringToUnixDate(text);
      case TIMESTAMP ->
          (int)
              Math.floorDiv(
                  internal ? Long.parseLong(text) : DateTimeUtils.timestampStringToUnixDate(text),
                  1000);
    };
  }
}
