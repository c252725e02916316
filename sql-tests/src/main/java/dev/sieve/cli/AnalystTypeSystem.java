package dev.sieve.cli;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Calcite's types, in which a sum of small integers is a BIGINT, as it is in most databases. */
public final class AnalystTypeSystem extends RelDataTypeSystemImpl {
  @Override
  public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
    return SqlTypeUtil.isIntType(argument) && argument.getSqlTypeName() != SqlTypeName.UBIGINT
        ? types.createTypeWithNullability(
            types.createSqlType(SqlTypeName.BIGINT), argument.isNullable())
        : super.deriveSumType(types, argument);
  }
}
