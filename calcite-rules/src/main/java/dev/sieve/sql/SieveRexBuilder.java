package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimestampString;
import org.apache.calcite.util.TimestampWithTimeZoneString;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's builder of expressions, except that a literal holds any text, as a column does. It is
 * also the one place from which a timeout can stop Calcite's simplifier.
 *
 * <p>The fault: unless a JVM flag says otherwise, Calcite declares all text as Latin-1, and checks
 * that for literals alone. Another default would not do, because the types that a host has made
 * would then no longer compare with the statement's.
 */
public final class SieveRexBuilder extends RexBuilder {
  static final CharMatcher LATIN_1 = CharMatcher.inRange('\0', '\377');

  private Runnable checkStop = () -> {};

  public SieveRexBuilder(RelDataTypeFactory types) {
    super(types);
  }

  /** Has each new call run a check, which throws if the statement has been stopped. */
  void stopOn(Runnable check) {
    checkStop = check;
  }

  @Override
  public RelDataType deriveReturnType(SqlOperator operator, List<? extends RexNode> operands) {
    checkStop.run();
    return super.deriveReturnType(operator, operands);
  }

  @Override
  protected RexLiteral makeLiteral(
      @SuppressWarnings("rawtypes") @Nullable Comparable value,
      RelDataType type,
      SqlTypeName name) {
    return super.makeLiteral(
        value instanceof NlsString text && isRefused(text.getValue(), type)
            ? new Unchecked(text.getValue(), type)
            : value,
        type,
        name);
  }

  @Override
  public RexNode makeLiteral(
      @Nullable Object value, RelDataType type, boolean allowCast, boolean trim) {
    if (value instanceof Long millis && type.getSqlTypeName() == SqlTypeName.TIMESTAMP_TZ) {
      // This is how a folded constant comes, and Calcite refuses it for having no zone.
      TimestampString utc = TimestampString.fromMillisSinceEpoch(millis);
      return makeLiteral(
          new TimestampWithTimeZoneString(utc, DateTimeUtils.UTC_ZONE), type, allowCast, trim);
    }
    return super.makeLiteral(
        value instanceof String text && isRefused(text, type) ? new Unchecked(text, type) : value,
        type,
        allowCast,
        trim);
  }

  /** Calcite counts a character beyond U+FFFF twice. */
  @Override
  public RexLiteral makeCharLiteral(NlsString text) {
    RexLiteral stock = super.makeCharLiteral(text);
    int length = text.getValue().codePointCount(0, text.getValue().length());
    if (length == text.getValue().length()) {
      return stock;
    }
    RelDataType type =
        typeFactory.createTypeWithCharsetAndCollation(
            typeFactory.createSqlType(SqlTypeName.CHAR, length),
            requireNonNull(stock.getType().getCharset()),
            requireNonNull(stock.getType().getCollation()));
    return makeLiteral(text, type, SqlTypeName.CHAR);
  }

  private static boolean isRefused(String text, RelDataType type) {
    return StandardCharsets.ISO_8859_1.equals(type.getCharset()) && !LATIN_1.matchesAllOf(text);
  }

  /** Text that has a character set but does not name it, since the name is what is checked. */
  private static final class Unchecked extends NlsString {
    Unchecked(String text, RelDataType type) {
      super(text, null, type.getCollation());
    }

    @Override
    public Charset getCharset() {
      return StandardCharsets.ISO_8859_1;
    }
  }
}
