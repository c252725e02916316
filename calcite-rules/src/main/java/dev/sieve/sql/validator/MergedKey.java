package dev.sieve.sql.validator;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * The left side of an equality of USING, where earlier FULL JOINs have merged it from many columns.
 * It is a call without operands, so that no join of a long chain resolves all of their names again.
 */
public final class MergedKey extends SqlSpecialOperator {
  private final FromColumn column;
  private final List<Integer> fields;
  private final SqlValidator validator;

  MergedKey(FromColumn column, List<Integer> fields, SqlValidator validator) {
    // Calcite takes operators of one name for the same.
    super("MERGED_KEY_" + fields, SqlKind.OTHER);
    this.column = column;
    this.fields = fields;
    this.validator = validator;
  }

  /** The fields of the join's left input, of which the first that is not NULL is the value. */
  public List<Integer> fields() {
    return fields;
  }

  public RelDataType type() {
    return validator.getTypeFactory().createTypeWithNullability(column.type(), true);
  }

  /** Without operands, it would pass for a constant. */
  @Override
  public boolean isDeterministic() {
    return false;
  }

  @Override
  public RelDataType deriveType(SqlValidator unused, SqlValidatorScope scope, SqlCall call) {
    return type();
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
    column.at(call.getParserPosition(), validator).unparse(writer, leftPrec, rightPrec);
  }
}
