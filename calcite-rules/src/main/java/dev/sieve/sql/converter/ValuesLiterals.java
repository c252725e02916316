package dev.sieve.sql.converter;

import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.jspecify.annotations.Nullable;

/**
 * Gives each literal of a VALUES the type of its column.
 *
 * <p>The fault: Calcite leaves an exact number as it is in a DOUBLE column, and later fails to
 * compare the two. And it pads text that has a character beyond U+FFFF too little.
 */
public final class ValuesLiterals {
  private ValuesLiterals() {}

  /** Returns the literal that Calcite is to convert in place of one of a column of this type. */
  private static SqlNode fit(SqlNode value, RelDataType column) {
    if (value instanceof SqlNumericLiteral number
        && number.isExact()
        && SqlTypeUtil.isApproximateNumeric(column)) {
      return SqlLiteral.createApproxNumeric(
          number.getValueAs(BigDecimal.class).toString(), number.getParserPosition());
    } else if (value instanceof SqlCharStringLiteral literal
        && column.getSqlTypeName() == SqlTypeName.CHAR) {
      String text = literal.getValueAs(String.class);
      int length = text.codePointCount(0, text.length());
      if (length < text.length() && length < column.getPrecision()) {
        return SqlLiteral.createCharString(
            text + " ".repeat(column.getPrecision() - length), literal.getParserPosition());
      }
    }
    return value;
  }

  /** Rewrites a validated VALUES in place. Any other node stays as it is. */
  public static void fit(@Nullable SqlNode node, SqlValidator validator) {
    if (!(node instanceof SqlCall values) || values.getKind() != SqlKind.VALUES) {
      return;
    }
    List<RelDataTypeField> columns = validator.getValidatedNodeType(values).getFieldList();
    for (SqlNode row : values.getOperandList()) {
      for (int i = 0; row instanceof SqlCall fields && i < fields.operandCount(); i++) {
        SqlNode literal = fit(fields.<SqlNode>operand(i), columns.get(i).getType());
        if (literal != fields.operand(i)) {
          fields.setOperand(i, literal);
          validator.setValidatedNodeType(
              literal, ((SqlLiteral) literal).createSqlType(validator.getTypeFactory()));
        }
      }
    }
  }
}
