package dev.sieve.logical.list;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.BasicSqlType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * DECIMAL types with more digits than the type system allows. Two values that it does allow may
 * need one to be compared in, such as a BIGINT and 0.5. Generated code has no limit of its own.
 */
public final class WideDecimals {
  private WideDecimals() {}

  /** A DECIMAL NOT NULL of exactly this precision and scale. */
  public static RelDataType type(RelDataTypeFactory types, int precision, int scale) {
    RelDataType type =
        new BasicSqlType(types.getTypeSystem(), SqlTypeName.DECIMAL, precision, scale);
    return types.createTypeWithNullability(type, false);
  }
}
