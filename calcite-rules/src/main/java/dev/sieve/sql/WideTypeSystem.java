package dev.sieve.sql;

import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.DelegatingTypeSystem;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A connection's type system, except for arithmetic on a DECIMAL that already has more digits than
 * that allows, such as an Arrow column's. The result would be cut to the limit, in which the sum of
 * a DECIMAL(38, 18) ends at 10. It gets the type that Calcite derives where the limit is 76.
 */
final class WideTypeSystem extends DelegatingTypeSystem {
  /** The digits of Arrow's widest decimal. */
  static final int MAX_DIGITS = 76;

  private static final RelDataTypeFactory WIDE =
      new JavaTypeFactoryImpl(
          new RelDataTypeSystemImpl() {
            @Override
            public int getMaxPrecision(SqlTypeName type) {
              return type == SqlTypeName.DECIMAL ? MAX_DIGITS : super.getMaxPrecision(type);
            }

            @Override
            public int getMaxScale(SqlTypeName type) {
              return type == SqlTypeName.DECIMAL ? MAX_DIGITS : super.getMaxScale(type);
            }
          });

  private final RelDataTypeSystem own;

  WideTypeSystem(RelDataTypeSystem own) {
    super(own);
    this.own = own;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType operand) {
    return isWide(operand)
        ? WIDE.getTypeSystem().deriveSumType(WIDE, operand)
        : own.deriveSumType(types, operand);
  }

  @Override
  public @Nullable RelDataType deriveDecimalPlusType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return isWide(a) || isWide(b)
        ? WIDE.getTypeSystem().deriveDecimalPlusType(WIDE, a, b)
        : own.deriveDecimalPlusType(types, a, b);
  }

  @Override
  public @Nullable RelDataType deriveDecimalMultiplyType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return isWide(a) || isWide(b)
        ? WIDE.getTypeSystem().deriveDecimalMultiplyType(WIDE, a, b)
        : own.deriveDecimalMultiplyType(types, a, b);
  }

  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return isWide(a) || isWide(b)
        ? WIDE.getTypeSystem().deriveDecimalDivideType(WIDE, a, b)
        : own.deriveDecimalDivideType(types, a, b);
  }

  @Override
  public @Nullable RelDataType deriveDecimalModType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return isWide(a) || isWide(b)
        ? WIDE.getTypeSystem().deriveDecimalModType(WIDE, a, b)
        : own.deriveDecimalModType(types, a, b);
  }

  // Calcite's delegating class leaves these two out.

  @Override
  public boolean mapKeysCanBeNullable() {
    return own.mapKeysCanBeNullable();
  }

  @Override
  public boolean shouldUseDoubleMultiplication(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return own.shouldUseDoubleMultiplication(types, a, b);
  }

  private boolean isWide(RelDataType type) {
    return SqlTypeUtil.isDecimal(type)
        && type.getPrecision() > getMaxPrecision(SqlTypeName.DECIMAL);
  }
}
