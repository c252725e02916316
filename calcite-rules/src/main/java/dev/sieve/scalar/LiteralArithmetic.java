package dev.sieve.scalar;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the calls on literals whose value is exact and beyond doubt: nothing is rounded or
 * padded.
 */
public final class LiteralArithmetic {
  private static final Pattern ISO_DATE = Pattern.compile("[12]\\d{3}-\\d\\d?-\\d\\d?");
  private static final Pattern ISO_TIMESTAMP =
      Pattern.compile("([12]\\d{3}-\\d\\d-\\d\\d) (?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");
  private static final int FIRST_DAY = (int) LocalDate.of(1, 1, 1).toEpochDay();
  private static final int LAST_DAY = (int) LocalDate.of(9999, 12, 31).toEpochDay();

  private LiteralArithmetic() {}

  /** The value of a call whose operands are literals, or null if it is not one of those calls. */
  public static @Nullable RexNode evaluate(RexBuilder rex, RexCall call) {
    if (call.isA(SqlKind.SEARCH) || call.operands.stream().anyMatch(RexLiteral::isNullLiteral)) {
      return null;
    }
    RelDataType type = rex.getTypeFactory().createTypeWithNullability(call.getType(), false);
    if (call.operands.size() > 2) {
      return call.isA(SqlKind.CASE) && call.operands.size() == 3
          ? cast(
              rex,
              (RexLiteral) call.operands.get(call.operands.get(0).isAlwaysTrue() ? 1 : 2),
              type)
          : null;
    }
    RexLiteral first = (RexLiteral) call.operands.get(0);
    if (call.operands.size() == 1) {
      return call.isA(SqlKind.CAST) ? cast(rex, first, type) : null;
    }
    RexLiteral second = (RexLiteral) call.operands.get(1);
    if (isExact(first.getType()) && isExact(second.getType())) {
      return ofNumbers(rex, call.getKind(), number(first), number(second), type);
    }
    if (call.isA(SqlKind.EQUALS) && isPlainText(first) && isPlainText(second)) {
      return rex.makeLiteral(text(first).equals(text(second)));
    }
    boolean shifts = call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS);
    return shifts
            && SqlTypeUtil.isDate(type)
            && SqlTypeUtil.isDate(first.getType())
            && SqlTypeUtil.isInterval(second.getType())
        ? shift(rex, first, second, call.isA(SqlKind.PLUS) ? 1 : -1)
        : null;
  }

  private static @Nullable RexNode cast(RexBuilder rex, RexLiteral value, RelDataType type) {
    if (value.getType().equals(type)) {
      return value;
    }
    if (isExact(value.getType())) {
      return exact(rex, number(value), type);
    }
    if (!isPlainText(value)) {
      return null;
    }
    String text = text(value);
    if (type.getSqlTypeName() == SqlTypeName.VARCHAR
        && Objects.equals(type.getCharset(), value.getType().getCharset())
        && (type.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED
            || text.length() <= type.getPrecision())) {
      return rex.makeLiteral(text, type, true);
    }
    if (NUMBER.matcher(text).matches() && (SqlTypeUtil.isDecimal(type) || !text.contains("."))) {
      return exact(rex, new BigDecimal(text), type);
    }
    Matcher timestamp = ISO_TIMESTAMP.matcher(text);
    if (type.getSqlTypeName() == SqlTypeName.TIMESTAMP && timestamp.matches()) {
      return date(timestamp.group(1)) == null
          ? null
          : rex.makeTimestampLiteral(new TimestampString(text), type.getPrecision());
    }
    DateString date =
        SqlTypeUtil.isDate(type) && ISO_DATE.matcher(text).matches() ? date(text) : null;
    return date == null ? null : rex.makeDateLiteral(date);
  }

  private static @Nullable DateString date(String text) {
    int[] parts = Splitter.on('-').splitToStream(text).mapToInt(Integer::parseInt).toArray();
    boolean valid =
        parts[1] >= 1 && parts[1] <= 12 && YearMonth.of(parts[0], parts[1]).isValidDay(parts[2]);
    return valid ? new DateString(parts[0], parts[1], parts[2]) : null;
  }

  private static @Nullable RexNode ofNumbers(
      RexBuilder rex, SqlKind kind, BigDecimal a, BigDecimal b, RelDataType type) {
    return switch (kind) {
      case PLUS -> exact(rex, a.add(b), type);
      case MINUS -> exact(rex, a.subtract(b), type);
      case TIMES -> exact(rex, a.multiply(b), type);
      case EQUALS -> rex.makeLiteral(a.compareTo(b) == 0);
      case NOT_EQUALS -> rex.makeLiteral(a.compareTo(b) != 0);
      case LESS_THAN -> rex.makeLiteral(a.compareTo(b) < 0);
      case LESS_THAN_OR_EQUAL -> rex.makeLiteral(a.compareTo(b) <= 0);
      case GREATER_THAN -> rex.makeLiteral(a.compareTo(b) > 0);
      case GREATER_THAN_OR_EQUAL -> rex.makeLiteral(a.compareTo(b) >= 0);
      default -> null;
    };
  }

  private static @Nullable RexNode exact(RexBuilder rex, BigDecimal value, RelDataType type) {
    if (!isExact(type)
        || type.getScale() < 0
        || value.stripTrailingZeros().scale() > type.getScale()) {
      return null;
    }
    BigDecimal scaled = value.setScale(type.getScale(), RoundingMode.UNNECESSARY);
    // An integer type holds only some of the numbers that have as many digits as its precision.
    int digits = type.getPrecision() - (SqlTypeUtil.isDecimal(type) ? 0 : 1);
    return scaled.precision() <= digits ? rex.makeExactLiteral(scaled, type) : null;
  }

  private static @Nullable RexNode shift(
      RexBuilder rex, RexLiteral date, RexLiteral interval, int sign) {
    LocalDate start = LocalDate.ofEpochDay(requireNonNull(date.getValueAs(Integer.class)));
    long amount = sign * number(interval).longValue();
    boolean months = interval.getTypeName().isYearMonth();
    if (months ? Math.abs(amount) > LAST_DAY : amount % DateTimeUtils.MILLIS_PER_DAY != 0) {
      return null;
    }
    long day =
        months
            ? start.plusMonths(amount).toEpochDay()
            : start.toEpochDay() + amount / DateTimeUtils.MILLIS_PER_DAY;
    return day >= FIRST_DAY && day <= LAST_DAY
        ? rex.makeDateLiteral(DateString.fromDaysSinceEpoch((int) day))
        : null;
  }

  private static boolean isExact(RelDataType type) {
    return SqlTypeUtil.isExactNumeric(type)
        && !SqlTypeName.UNSIGNED_TYPES.contains(type.getSqlTypeName());
  }

  private static boolean isPlainText(RexLiteral literal) {
    return SqlTypeUtil.isCharacter(literal.getType())
        && !text(literal).endsWith(" ")
        && KeyTypes.collator(literal.getType()) == null;
  }

  private static String text(RexLiteral literal) {
    return requireNonNull(literal.getValueAs(String.class));
  }

  private static BigDecimal number(RexLiteral literal) {
    return requireNonNull(literal.getValueAs(BigDecimal.class));
  }
}
