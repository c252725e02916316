package dev.sieve.sql.validator;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Reads a time without a zone in the connection's, where it meets a TIMESTAMP WITH LOCAL TIME ZONE.
 *
 * <p>The faults: Calcite compares the two as they are held, and so takes the first for UTC. And it
 * refuses a text that names no zone.
 */
public final class LocalTimes {
  private static final SqlTypeName ZONED = SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;

  /** The group is the time of day. */
  private static final Pattern WITHOUT_ZONE =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)?");

  private LocalTimes() {}

  /** The type in which a zoned timestamp and a plain one are compared, or null for other types. */
  public static @Nullable RelDataType commonType(
      RelDataTypeFactory types, @Nullable RelDataType a, @Nullable RelDataType b) {
    if (a == null || b == null || !(meets(a, b) || meets(b, a))) {
      return null;
    }
    return types.createTypeWithNullability(
        types.createSqlType(ZONED, Math.max(a.getPrecision(), b.getPrecision())),
        a.isNullable() || b.isNullable());
  }

  /** A TIMESTAMP in place of such a text, if it is about to become a value of this type. */
  public static SqlNode asLocal(SqlNode value, RelDataType target) {
    return target.getSqlTypeName() == ZONED ? asLocal(value) : value;
  }

  /** Does the same for the operand of a parsed CAST. */
  public static void mendCast(@Nullable SqlNode node) {
    if (node instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.operandCount() == 2
        && cast.operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeName().toString().equals(ZONED.name())) {
      cast.setOperand(0, asLocal(cast.operand(0)));
    }
  }

  private static SqlNode asLocal(SqlNode value) {
    Matcher time =
        value instanceof SqlCharStringLiteral text
            ? WITHOUT_ZONE.matcher(text.getValueAs(String.class).trim())
            : null;
    if (time == null || !time.matches()) {
      return value;
    }
    String whole = time.group() + (time.group(1) == null ? " 00:00:00" : "");
    return SqlLiteral.createUnknown("TIMESTAMP", whole, value.getParserPosition());
  }

  private static boolean meets(RelDataType zoned, RelDataType plain) {
    return zoned.getSqlTypeName() == ZONED && plain.getSqlTypeName() == SqlTypeName.TIMESTAMP;
  }
}
