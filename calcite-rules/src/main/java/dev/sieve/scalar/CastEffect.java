package dev.sieve.scalar;

import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * What a cast does to values, from the least to the most. It replaces {@code
 * RexUtil.isLosslessCast}, which takes an unbounded VARCHAR for the shortest, and trusts a DECIMAL
 * to have no more digits than its type says, though a quotient or a product may.
 */
public enum CastEffect {
  /** Values keep their keys: a filter, a hash or an order of the operand is one of the result. */
  SAME_KEY,
  /** Values stay equal and in order, in another form, as an INTEGER does in a DECIMAL. */
  SAME_VALUE,
  /** It may round, cut, pad or format a value, but does not fail. */
  CHANGES,
  /** It fails only on extreme values. */
  RARELY_FAILS,
  /** It fails on ordinary values, or nothing is known. */
  FAILS;

  /** The effect on values that are not NULL. */
  public static CastEffect of(RelDataType from, RelDataType to) {
    SqlTypeName a = from.getSqlTypeName();
    SqlTypeName b = to.getSqlTypeName();
    if (SqlTypeUtil.isNumeric(from) && SqlTypeUtil.isNumeric(to)) {
      return ofNumbers(from, to);
    } else if ((SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to))
        || (SqlTypeUtil.isBinary(from) && SqlTypeUtil.isBinary(to))) {
      return ofStrings(from, to);
    } else if (SqlTypeUtil.equalSansNullability(from, to)) {
      return SqlTypeUtil.isAtomic(from) && KeyKind.of(from) == KeyKind.EXACT ? SAME_KEY : CHANGES;
    } else if (a == b && KeyKind.of(from) == KeyKind.EXACT && !SqlTypeUtil.isInterval(from)) {
      return from.getPrecision() <= to.getPrecision() ? SAME_KEY : CHANGES;
    } else if (SqlTypeUtil.isCharacter(to)) {
      return SqlTypeUtil.isNumeric(from) ? CHANGES : RARELY_FAILS;
    } else if (a == SqlTypeName.DATE && b == SqlTypeName.TIMESTAMP) {
      return CHANGES;
    }
    return SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isDatetime(to) ? RARELY_FAILS : FAILS;
  }

  /** The expression without the outer casts that leave its values equal, and its NULLs NULL. */
  public static RexNode bareValue(RexNode expression) {
    return SAME_VALUE.strip(expression);
  }

  /** The expression without the outer casts that leave its keys the same, and its NULLs NULL. */
  public static RexNode bareKey(RexNode expression) {
    return SAME_KEY.strip(expression);
  }

  /** The input column whose keys an expression has, or -1. */
  public static int keyColumn(RexNode expression) {
    return bareKey(expression) instanceof RexInputRef column ? column.getIndex() : -1;
  }

  /**
   * The operand of a cast that only makes a collection or an object nullable, or the expression.
   */
  public static RexNode withoutNullableCast(RexNode expression) {
    RelDataType type = expression.getType();
    return expression instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && type.isNullable()
            && !SqlTypeUtil.isAtomic(type)
            && SqlTypeUtil.equalSansNullability(type, cast.operands.get(0).getType())
        ? cast.operands.get(0)
        : expression;
  }

  public boolean keepsValues() {
    return compareTo(SAME_VALUE) <= 0;
  }

  public boolean canFail() {
    return compareTo(CHANGES) > 0;
  }

  private RexNode strip(RexNode expression) {
    if (expression instanceof RexCall cast && cast.isA(SqlKind.CAST) && cast.operands.size() == 1) {
      RelDataType from = cast.operands.get(0).getType();
      if ((cast.getType().isNullable() || !from.isNullable())
          && (cast.op instanceof Retyping || of(from, cast.getType()).compareTo(this) <= 0)) {
        return strip(cast.operands.get(0));
      }
    }
    return expression;
  }

  private static CastEffect ofNumbers(RelDataType from, RelDataType to) {
    SqlTypeName a = from.getSqlTypeName();
    SqlTypeName b = to.getSqlTypeName();
    if (b == SqlTypeName.DOUBLE || b == SqlTypeName.FLOAT) {
      return SqlTypeUtil.isApproximateNumeric(from) ? SAME_VALUE : CHANGES;
    } else if (b == SqlTypeName.REAL) {
      return a == b ? SAME_VALUE : SqlTypeUtil.isIntType(from) ? CHANGES : RARELY_FAILS;
    } else if (SqlTypeUtil.isApproximateNumeric(from)) {
      return FAILS;
    } else if (b == SqlTypeName.DECIMAL) {
      if (to.getScale() < 0 || integerDigits(to) < integerDigits(from)) {
        return FAILS;
      } else if (a != b) {
        return SAME_VALUE;
      }
      // Rounding up can add a digit.
      return to.getScale() >= from.getScale() ? CHANGES : RARELY_FAILS;
    } else if (a == SqlTypeName.DECIMAL) {
      return !KeyTypes.isUnsigned(to) && integerDigits(from) < integerDigits(to) ? CHANGES : FAILS;
    } else if (bits(a) > bits(b)) {
      return FAILS;
    } else if (KeyTypes.isUnsigned(from) || KeyTypes.isUnsigned(to)) {
      return a == b ? SAME_KEY : KeyTypes.isUnsigned(from) ? SAME_VALUE : FAILS;
    }
    return SAME_KEY;
  }

  private static CastEffect ofStrings(RelDataType from, RelDataType to) {
    SqlTypeName b = to.getSqlTypeName();
    int longer = SqlTypeUtil.comparePrecision(to.getPrecision(), from.getPrecision());
    if (longer < 0 || !Objects.equals(KeyTypes.collator(from), KeyTypes.collator(to))) {
      return CHANGES;
    } else if (b == SqlTypeName.CHAR || b == SqlTypeName.BINARY) {
      return from.getSqlTypeName() == b && longer == 0 ? SAME_KEY : CHANGES;
    }
    return from.getSqlTypeName() == b ? SAME_KEY : SAME_VALUE;
  }

  /** The type of a Java field has no precision, so an integer's is read from its name. */
  private static int integerDigits(RelDataType type) {
    return SqlTypeUtil.isDecimal(type)
        ? type.getPrecision() - type.getScale()
        : (int) Math.ceil(bits(type.getSqlTypeName()) * Math.log10(2));
  }

  /** The bits of the largest value. */
  private static int bits(SqlTypeName integer) {
    return switch (integer) {
      case TINYINT -> 7;
      case UTINYINT -> 8;
      case SMALLINT -> 15;
      case USMALLINT -> 16;
      case INTEGER -> 31;
      case UINTEGER -> 32;
      case BIGINT -> 63;
      default -> 64;
    };
  }
}
