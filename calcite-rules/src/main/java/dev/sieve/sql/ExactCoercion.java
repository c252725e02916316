package dev.sieve.sql;

import dev.sieve.list.WideDecimals;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's implicit casts, except that exact numbers are matched in a DECIMAL that holds both.
 *
 * <p>Calcite cuts the common type of BIGINT and DECIMAL(6, 2) down to its greatest precision, so
 * that large values overflow and fine ones are rounded. This mends that for the keys of sub-queries
 * and joins. Other comparisons keep the plan that they have without Sieve.
 */
final class ExactCoercion extends TypeCoercionImpl {
  /** It is set between coercions, when only a join's USING or NATURAL asks for a common type. */
  private boolean matchingKeys = true;

  ExactCoercion(RelDataTypeFactory types, SqlValidator validator) {
    super(types, validator);
  }

  /** The common type of two exact numbers, or null if Calcite's own is wide enough. */
  static @Nullable RelDataType wideType(RelDataTypeFactory types, RelDataType a, RelDataType b) {
    if (!isExactSqlType(a)
        || !isExactSqlType(b)
        || !(SqlTypeUtil.isDecimal(a) || SqlTypeUtil.isDecimal(b))) {
      return null;
    }
    int scale = Math.max(a.getScale(), b.getScale());
    int precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
    return precision <= types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL)
        ? null
        : types.createTypeWithNullability(
            WideDecimals.type(types, precision, scale), a.isNullable() || b.isNullable());
  }

  private static boolean isExactSqlType(RelDataType type) {
    return SqlTypeUtil.isExactNumeric(type) && !RelDataTypeFactoryImpl.isJavaType(type);
  }

  private static int wholeDigits(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.UBIGINT
        ? Long.toUnsignedString(-1).length()
        : type.getPrecision() - type.getScale();
  }

  @Override
  public boolean binaryComparisonCoercion(SqlCallBinding binding) {
    boolean keys =
        binding.getOperator().getKind().belongsTo(SqlKind.BINARY_EQUALITY)
            && binding.operands().stream().noneMatch(SqlUtil::isLiteral);
    return coerce(keys, () -> super.binaryComparisonCoercion(binding));
  }

  @Override
  public boolean inOperationCoercion(SqlCallBinding binding) {
    return coerce(binding.operand(1).isA(SqlKind.QUERY), () -> super.inOperationCoercion(binding));
  }

  @Override
  public boolean quantifyOperationCoercion(SqlCallBinding binding) {
    return coerce(
        binding.operand(1).isA(SqlKind.QUERY), () -> super.quantifyOperationCoercion(binding));
  }

  private boolean coerce(boolean keys, java.util.function.BooleanSupplier coercion) {
    boolean outer = matchingKeys;
    matchingKeys = keys;
    try {
      return coercion.getAsBoolean();
    } finally {
      matchingKeys = outer;
    }
  }

  @Override
  public @Nullable RelDataType commonTypeForBinaryComparison(
      @Nullable RelDataType a, @Nullable RelDataType b) {
    RelDataType wide = matchingKeys && a != null && b != null ? wideType(factory, a, b) : null;
    if (wide != null) {
      return wide;
    }
    // The elements of collections come here next, and their casts cannot be widened.
    boolean outer = matchingKeys;
    matchingKeys = false;
    try {
      return super.commonTypeForBinaryComparison(a, b);
    } finally {
      matchingKeys = outer;
    }
  }

  @Override
  protected boolean coerceOperandType(
      @Nullable SqlValidatorScope scope, SqlCall call, int index, RelDataType target) {
    boolean cast = super.coerceOperandType(scope, call, index, target);
    if (cast) {
      keepPrecision(call.operand(index), target);
    }
    return cast;
  }

  @Override
  protected boolean coerceColumnType(
      @Nullable SqlValidatorScope scope, SqlNodeList columns, int index, RelDataType target) {
    boolean cast = super.coerceColumnType(scope, columns, index, target);
    if (cast && index < columns.size()) {
      keepPrecision(SqlUtil.stripAs(columns.get(index)), target);
    }
    return cast;
  }

  /** The type in a CAST is cut down again whenever it is derived, unless it is given like this. */
  private void keepPrecision(SqlNode cast, RelDataType target) {
    if (cast.getKind() == SqlKind.CAST
        && SqlTypeUtil.isDecimal(target)
        && target.getPrecision() > factory.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL)) {
      SqlDataTypeSpec spec = ((SqlCall) cast).operand(1);
      SqlParserPos pos = spec.getParserPosition();
      ((SqlCall) cast)
          .setOperand(
              1, new SqlDataTypeSpec(new WideName(target, pos), null, spec.getNullable(), pos));
    }
  }

  private static final class WideName extends SqlBasicTypeNameSpec {
    WideName(RelDataType type, SqlParserPos pos) {
      super(SqlTypeName.DECIMAL, type.getPrecision(), type.getScale(), pos);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator) {
      return WideDecimals.type(validator.getTypeFactory(), getPrecision(), getScale());
    }
  }
}
