package dev.sieve.sql.validator;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.dialect.CalciteSqlDialect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * A column or an aggregate of an enclosing query, as a call without operands. To the query that it
 * stands in it is a constant, and the checks of that query's grouping do not see into it.
 */
public final class OuterValue extends SqlSpecialOperator {
  private final SqlNode expression;
  private final SqlValidatorScope scope;
  private final @Nullable SqlSelect aggregatedBy;

  /** The name is what makes two uses of one value equal, as GROUP BY needs. */
  OuterValue(SqlNode expression, SqlValidatorScope scope, @Nullable SqlSelect aggregatedBy) {
    super(
        SqlStdOperatorTable.ROW
            .createCall(SqlParserPos.ZERO, expression)
            .toSqlString(CalciteSqlDialect.DEFAULT)
            .getSql(),
        SqlKind.OTHER);
    this.expression = expression;
    this.scope = scope;
    this.aggregatedBy = aggregatedBy;
  }

  public SqlNode expression() {
    return expression;
  }

  /** The query that computes the aggregate or the group key, or null for a plain column. */
  public @Nullable SqlSelect aggregatedBy() {
    return aggregatedBy;
  }

  /** Whether this is an aggregate, and no column. */
  public boolean isAggregate() {
    return expression instanceof SqlCall call && ColumnOwners.isAggregate(call);
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope inner, SqlCall call) {
    return validator.deriveType(scope, expression);
  }

  @Override
  public void validateCall(
      SqlCall call, SqlValidator validator, SqlValidatorScope inner, SqlValidatorScope operands) {
    expression.validate(validator, scope);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
    expression.unparse(writer, leftPrec, rightPrec);
  }
}
