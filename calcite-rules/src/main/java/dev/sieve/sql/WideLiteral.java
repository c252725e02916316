package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.logical.list.WideDecimals;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * An exact number with more digits than the type system allows, which Calcite refuses. A column
 * that is as wide could then be compared with no literal that has all its digits.
 */
final class WideLiteral extends SqlNumericLiteral {
  private WideLiteral(BigDecimal value, SqlParserPos pos) {
    super(value, Math.max(value.precision(), value.scale()), value.scale(), true, pos);
  }

  /** The literal, as one of this class if it needs to be and the factory can keep its type. */
  static SqlLiteral of(SqlNumericLiteral literal, RelDataTypeFactory types) {
    if (!literal.isExact() || !(types instanceof ExactTypeFactory)) {
      return literal;
    }
    BigDecimal value = literal.getValueAs(BigDecimal.class);
    int written = Math.max(value.precision(), value.scale());
    int limit = types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    if (written <= limit || written > WideTypeSystem.MAX_DIGITS) {
      return literal;
    }
    BigDecimal needed = value.stripTrailingZeros();
    boolean fits =
        Math.max(needed.precision() - Math.min(needed.scale(), 0), needed.scale()) <= limit;
    return fits ? literal : new WideLiteral(value, literal.getParserPosition());
  }

  @Override
  public SqlNumericLiteral clone(SqlParserPos pos) {
    return new WideLiteral(getValueAs(BigDecimal.class), pos);
  }

  @Override
  public RelDataType createSqlType(RelDataTypeFactory types) {
    return WideDecimals.type(types, requireNonNull(getPrec()), requireNonNull(getScale()));
  }

  @Override
  public void validate(SqlValidator validator, SqlValidatorScope scope) {
    // Its digits are all that Calcite would check.
  }
}
