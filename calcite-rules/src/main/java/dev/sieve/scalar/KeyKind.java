package dev.sieve.scalar;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** How far the values of a type can serve as keys of Calcite's GROUP BY and PARTITION BY. */
public enum KeyKind {
  /** Two values are equal under {@code =} exactly when they are the same. */
  EXACT,
  /** Values can be equal yet differ: the two zeros, 1.0 and 1.00, strings under a collation. */
  INEXACT,
  /** Nothing is known. */
  OPAQUE;

  public static KeyKind of(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    if (SqlTypeUtil.isCharacter(type)) {
      return KeyTypes.collator(type) == null ? EXACT : INEXACT;
    }
    if (SqlTypeUtil.isApproximateNumeric(type) || name == SqlTypeName.DECIMAL) {
      return INEXACT;
    }
    return SqlTypeUtil.isExactNumeric(type)
            || SqlTypeUtil.isBoolean(type)
            || SqlTypeUtil.isBinary(type)
            || SqlTypeUtil.isInterval(type)
            || name == SqlTypeName.UUID
            || (SqlTypeUtil.isDatetime(type) && !SqlTypeName.TZ_TYPES.contains(name))
        ? EXACT
        : OPAQUE;
  }
}
