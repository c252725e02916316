package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Operators among which VAR_SAMP and COVAR_SAMP may be NULL, as they are for one row. Calcite types
 * them NOT NULL if their arguments are, and then gives zero.
 */
public record SampleOperatorTable(SqlOperatorTable stock) implements SqlOperatorTable {
  private static final Map<SqlOperator, SqlOperator> NULLABLE =
      Maps.<SqlOperator, SqlOperator>toMap(
          List.of(
              SqlStdOperatorTable.VAR_SAMP,
              SqlStdOperatorTable.VARIANCE,
              SqlStdOperatorTable.COVAR_SAMP),
          SampleFunction::new);

  private static final class SampleFunction extends SqlAggFunction {
    SampleFunction(SqlOperator stock) {
      super(
          stock.getName(),
          null,
          stock.kind,
          requireNonNull(stock.getReturnTypeInference()).andThen(SqlTypeTransforms.FORCE_NULLABLE),
          stock.getOperandTypeInference(),
          stock.getOperandTypeChecker(),
          SqlFunctionCategory.NUMERIC,
          false,
          false,
          Optionality.FORBIDDEN);
    }
  }

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    stock.lookupOperatorOverloads(name, category, syntax, found, matcher);
    found.replaceAll(operator -> NULLABLE.getOrDefault(operator, operator));
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return stock.getOperatorList();
  }
}
