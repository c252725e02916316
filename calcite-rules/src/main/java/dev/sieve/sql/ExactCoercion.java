package dev.sieve.sql;

import dev.sieve.sql.validator.LocalTimes;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's implicit casts, except that none changes an exact number or fails on one.
 *
 * <p>Calcite compares BIGINT with DECIMAL(6, 2) in a DECIMAL that is too narrow for the first, and
 * INTEGER with INTEGER UNSIGNED in a type that holds half of the values of one of them.
 */
final class ExactCoercion extends TypeCoercionImpl {
  private boolean comparing;

  ExactCoercion(RelDataTypeFactory types, SqlValidator validator) {
    super(types, validator);
  }

  /** The type that holds two exact numbers, or null if Calcite's common type does. */
  static @Nullable RelDataType wideType(RelDataTypeFactory types, RelDataType a, RelDataType b) {
    if (!isBounded(a) || !isBounded(b)) {
      return null;
    }
    RelDataType decimal = ExactTypeFactory.decimalFor(types, List.of(a, b));
    RelDataType wide;
    if (SqlTypeUtil.isDecimal(a) || SqlTypeUtil.isDecimal(b)) {
      wide = isWide(types, decimal) ? decimal : null;
    } else if (isUnsigned(a) != isUnsigned(b)) {
      wide =
          SqlTypeName.INT_TYPES.stream()
              .map(types::createSqlType)
              .filter(
                  type ->
                      RexUtil.isLosslessCast(JavaTypeFactoryImpl.toSql(types, a), type)
                          && RexUtil.isLosslessCast(JavaTypeFactoryImpl.toSql(types, b), type))
              .findFirst()
              .orElse(decimal);
    } else {
      wide = null;
    }
    return wide == null
        ? null
        : types.createTypeWithNullability(wide, a.isNullable() || b.isNullable());
  }

  private static boolean isBounded(RelDataType type) {
    return SqlTypeUtil.isExactNumeric(type) && !ExactTypeFactory.isUnbounded(type);
  }

  private static boolean isUnsigned(RelDataType type) {
    return SqlTypeName.UNSIGNED_TYPES.contains(type.getSqlTypeName());
  }

  /** Whether a type is or holds a DECIMAL with more digits than the type system would give it. */
  private static boolean isWide(RelDataTypeFactory types, @Nullable RelDataType type) {
    if (type == null) {
      return false;
    }
    if (type.isStruct()) {
      return type.getFieldList().stream().anyMatch(field -> isWide(types, field.getType()));
    }
    return SqlTypeUtil.isDecimal(type)
        ? type.getPrecision() > types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL)
        : isWide(types, type.getComponentType())
            || isWide(types, type.getKeyType())
            || isWide(types, type.getValueType());
  }

  @Override
  public @Nullable RelDataType commonTypeForBinaryComparison(
      @Nullable RelDataType a, @Nullable RelDataType b) {
    RelDataType wide = widened(a, b);
    wide = wide != null ? wide : LocalTimes.commonType(factory, a, b);
    return wide != null ? wide : super.commonTypeForBinaryComparison(a, b);
  }

  @Override
  public @Nullable RelDataType getWiderTypeForTwo(
      @Nullable RelDataType a, @Nullable RelDataType b, boolean stringPromotion) {
    RelDataType wide = widened(a, b);
    RelDataType type = wide != null ? wide : super.getWiderTypeForTwo(a, b, stringPromotion);
    // A cast is always to an SQL type, so the validator must not expect a Java type of it.
    boolean casts = a != null && b != null && a.getSqlTypeName() != b.getSqlTypeName();
    return casts
            && type != null
            && SqlTypeUtil.isNumeric(type)
            && !ExactTypeFactory.isUnbounded(type)
        ? JavaTypeFactoryImpl.toSql(factory, type)
        : type;
  }

  /** Calcite finds no common type for BETWEEN if one operand has a Java type. */
  @Override
  protected @Nullable RelDataType commonTypeForComparison(List<RelDataType> types) {
    return super.commonTypeForComparison(
        types.stream().allMatch(ExactCoercion::isBounded)
                && types.stream().anyMatch(ExactCoercion::isUnsigned)
            ? types.stream().map(type -> JavaTypeFactoryImpl.toSql(factory, type)).toList()
            : types);
  }

  private @Nullable RelDataType widened(@Nullable RelDataType a, @Nullable RelDataType b) {
    // Any other factory would cut a wide type's fraction off when the converter casts once more.
    return a == null || b == null || !(factory instanceof ExactTypeFactory)
        ? null
        : wideType(factory, a, b);
  }

  @Override
  public boolean binaryComparisonCoercion(SqlCallBinding binding) {
    boolean outer = comparing;
    comparing = true;
    try {
      return super.binaryComparisonCoercion(binding);
    } finally {
      comparing = outer;
    }
  }

  /**
   * A DECIMAL is compared as it is. A quotient has more digits than its type declares, and a cast
   * would cut them off.
   */
  @Override
  protected boolean coerceOperandType(
      @Nullable SqlValidatorScope scope, SqlCall call, int index, RelDataType target) {
    SqlNode operand = LocalTimes.asLocal(call.operand(index), target);
    if (operand != call.operand(index)) {
      call.setOperand(index, operand);
    }
    RelDataType type = exactTarget(scope, operand, target);
    if (comparing
        && scope != null
        && SqlTypeUtil.isDecimal(type)
        && !(operand instanceof SqlLiteral || operand instanceof SqlDynamicParam)
        && SqlTypeUtil.isDecimal(validator.deriveType(scope, operand))) {
      return false;
    }
    boolean cast = super.coerceOperandType(scope, call, index, type);
    if (cast) {
      keepPrecision(call.operand(index), type);
    }
    return cast;
  }

  @Override
  protected boolean coerceColumnType(
      @Nullable SqlValidatorScope scope, SqlNodeList columns, int index, RelDataType target) {
    SqlNode before = index < columns.size() ? SqlUtil.stripAs(columns.get(index)) : null;
    RelDataType type = before == null ? target : exactTarget(scope, before, target);
    boolean cast = super.coerceColumnType(scope, columns, index, type);
    if (cast && before != null && SqlUtil.stripAs(columns.get(index)) != before) {
      keepPrecision(SqlUtil.stripAs(columns.get(index)), type);
    }
    return cast;
  }

  /** Calcite would cast what meets a BigDecimal field to DECIMAL(19, 0). */
  private RelDataType exactTarget(
      @Nullable SqlValidatorScope scope, SqlNode node, RelDataType target) {
    if (scope == null
        || !ExactTypeFactory.isUnbounded(target)
        || node instanceof SqlDynamicParam
        || (node instanceof SqlIdentifier name && name.isStar())) {
      return target;
    }
    RelDataType type = validator.deriveType(scope, node);
    return isBounded(type) ? ExactTypeFactory.decimalFor(factory, List.of(type)) : target;
  }

  /** The type in a CAST is cut down again whenever it is derived, unless it is given like this. */
  private void keepPrecision(SqlNode node, RelDataType target) {
    // Calcite would fold a constant BIGINT UNSIGNED to a DECIMAL by way of a double.
    if (SqlTypeUtil.isDecimal(target)
        && node instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST) {
      cast.setOperand(0, withoutUnsignedCast(cast.operand(0)));
    }
    if (node instanceof SqlCall cast && cast.getKind() == SqlKind.CAST && isWide(factory, target)) {
      SqlDataTypeSpec spec = cast.operand(1);
      SqlTypeNameSpec name = new WideName(spec.getTypeNameSpec(), target);
      cast.setOperand(
          1, new SqlDataTypeSpec(name, null, spec.getNullable(), spec.getParserPosition()));
    }
  }

  private static SqlNode withoutUnsignedCast(SqlNode node) {
    return node instanceof SqlCall cast
            && cast.getKind() == SqlKind.CAST
            && cast.operand(0) instanceof SqlNumericLiteral literal
            && literal.isInteger()
            && literal.getValue() instanceof BigDecimal number
            && number.signum() >= 0
            && number.toBigInteger().bitLength() <= Long.SIZE
            && cast.<SqlDataTypeSpec>operand(1)
                .getTypeName()
                .toString()
                .equals(SqlTypeName.UBIGINT.name())
        ? literal
        : node;
  }

  /** A type's name that stands for the type as it is. */
  private static final class WideName extends SqlTypeNameSpec {
    private final SqlTypeNameSpec written;
    private final RelDataType type;

    WideName(SqlTypeNameSpec written, RelDataType type) {
      super(written.getTypeName(), written.getParserPos());
      this.written = written;
      this.type = type;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator) {
      return type;
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrec, int rightPrec) {
      written.unparse(writer, leftPrec, rightPrec);
    }

    @Override
    public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
      return written.equalsDeep(other instanceof WideName wide ? wide.written : other, litmus);
    }
  }
}
