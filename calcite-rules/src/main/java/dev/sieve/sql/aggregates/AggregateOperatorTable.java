package dev.sieve.sql.aggregates;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.sieve.physical.aggregates.ExtraFunction;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * A host's operators, with Sieve's {@link ExtraFunction}s for the names that it leaves free, and
 * with other types for some statistics.
 *
 * <p>The faults: Calcite types VAR_SAMP and COVAR_SAMP as NOT NULL if their arguments are, and then
 * gives zero for one row. And a covariance has the type of its first argument, so that of an
 * integer and a DOUBLE is cut to an integer.
 */
public record AggregateOperatorTable(SqlOperatorTable stock) implements SqlOperatorTable {
  private static final Map<SqlOperator, SqlOperator> RETYPED =
      Maps.<SqlOperator, SqlOperator>toMap(
          List.of(
              SqlStdOperatorTable.VAR_SAMP,
              SqlStdOperatorTable.VARIANCE,
              SqlStdOperatorTable.COVAR_SAMP,
              SqlStdOperatorTable.COVAR_POP,
              SqlStdOperatorTable.REGR_SXX,
              SqlStdOperatorTable.REGR_SYY),
          RetypedFunction::new);

  private static final class RetypedFunction extends SqlAggFunction {
    RetypedFunction(SqlOperator stock) {
      super(
          stock.getName(),
          null,
          stock.kind,
          call -> typeOf(stock, call),
          stock.getOperandTypeInference(),
          stock.getOperandTypeChecker(),
          SqlFunctionCategory.NUMERIC,
          false,
          false,
          Optionality.FORBIDDEN);
    }

    private static RelDataType typeOf(SqlOperator stock, SqlOperatorBinding call) {
      RelDataTypeFactory types = call.getTypeFactory();
      RelDataType type =
          requireNonNull(requireNonNull(stock.getReturnTypeInference()).inferReturnType(call));
      boolean nullable =
          type.isNullable() || stock.kind == SqlKind.VAR_SAMP || stock.kind == SqlKind.COVAR_SAMP;
      RelDataType common =
          call.getOperandCount() == 2 ? types.leastRestrictive(call.collectOperandTypes()) : null;
      if (common != null) {
        type = types.getTypeSystem().deriveCovarType(types, common, common);
      }
      return types.createTypeWithNullability(type, nullable || type.isNullable());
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
    found.replaceAll(operator -> RETYPED.getOrDefault(operator, operator));
    if (found.isEmpty() && name.isSimple() && syntax == SqlSyntax.FUNCTION) {
      ExtraFunction.NAMED.stream()
          .filter(function -> Ascii.equalsIgnoreCase(function.getName(), name.getSimple()))
          .forEach(found::add);
    }
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return stock.getOperatorList();
  }
}
