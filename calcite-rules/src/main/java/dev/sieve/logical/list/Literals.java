package dev.sieve.logical.list;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.UUID;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Converts between Calcite's literals and the values that its generated code and the sets use. */
final class Literals {
  private static final int MILLIS_PRECISION = 3;

  private Literals() {}

  static @Nullable Object value(RexLiteral literal) {
    Comparable<?> value = literal.getValueAs(Comparable.class);
    return value == null ? null : value(value, literal.getType());
  }

  /** The value of what a literal or a search argument of this type holds. */
  static Object value(Comparable<?> held, RelDataType type) {
    if (held instanceof NlsString text) {
      return text.getValue();
    } else if (held instanceof DateString date) {
      return date.getDaysSinceEpoch();
    } else if (held instanceof TimeString time) {
      return time.getMillisOfDay();
    } else if (held instanceof TimestampString timestamp) {
      return timestamp.getMillisSinceEpoch();
    } else if (held instanceof Number number && SqlTypeUtil.isApproximateNumeric(type)) {
      boolean single = type.getSqlTypeName() == SqlTypeName.REAL;
      return single ? (double) number.floatValue() : number.doubleValue();
    }
    return held;
  }

  /**
   * An expression for a member of a key's set: of the key's type if that holds it, and otherwise of
   * one that does.
   */
  static RexNode of(RexBuilder rex, Object member, RelDataType keyType) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType type =
        types.createTypeWithNullability(JavaTypeFactoryImpl.toSql(types, keyType), false);
    if (member instanceof UUID uuid) {
      return rex.makeUuidLiteral(uuid);
    } else if (member instanceof BigDecimal decimal) {
      return decimal(rex, decimal, type);
    } else if (member instanceof Long bits
        && SqlTypeName.UNSIGNED_TYPES.contains(type.getSqlTypeName())) {
      return rex.makeCast(type, rex.makeLiteral(Long.toUnsignedString(bits)));
    }
    RexNode literal = rex.makeLiteral(member, type, true);
    return literal instanceof RexLiteral l && holds(l, member)
        ? literal
        : rex.makeLiteral(member, widest(types, type), true);
  }

  private static boolean holds(RexLiteral literal, Object member) {
    Object value = value(literal);
    return member.equals(value) || (member instanceof Long && value instanceof BigDecimal);
  }

  private static RexNode decimal(RexBuilder rex, BigDecimal value, RelDataType type) {
    if (SqlTypeUtil.canBeRepresentedExactly(value, type)) {
      return rex.makeExactLiteral(value, type);
    }
    int scale = Math.max(value.scale(), 0);
    int precision = Math.max(value.precision() - value.scale(), 1) + scale;
    return rex.makeExactLiteral(value, WideDecimals.type(rex.getTypeFactory(), precision, scale));
  }

  private static RelDataType widest(RelDataTypeFactory types, RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case CHAR, VARCHAR ->
          types.createTypeWithCharsetAndCollation(
              types.createSqlType(SqlTypeName.VARCHAR),
              requireNonNull(type.getCharset()),
              requireNonNull(type.getCollation()));
      case BINARY, VARBINARY -> types.createSqlType(SqlTypeName.VARBINARY);
      case REAL, FLOAT, DOUBLE -> types.createSqlType(SqlTypeName.DOUBLE);
      default -> types.createSqlType(type.getSqlTypeName(), MILLIS_PRECISION);
    };
  }
}
