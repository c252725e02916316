package dev.sieve.physical.aggregates;

import com.google.common.collect.ImmutableList;
import dev.sieve.runtime.aggregate.function.Regression;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Optionality;

/** An aggregate function that Calcite lacks. Only Sieve's operators run it. */
public final class ExtraFunction extends SqlAggFunction {
  /** The functions that a statement may name. */
  public static final ImmutableList<SqlAggFunction> ALL =
      Stream.concat(
              Stream.of(
                  new ExtraFunction(
                      "MEDIAN",
                      ExtraFunction::median,
                      OperandTypes.NUMERIC.or(OperandTypes.DATETIME).or(OperandTypes.INTERVAL))),
              Arrays.stream(Regression.Kind.values())
                  .map(
                      kind ->
                          new ExtraFunction(
                              kind.name(), ReturnTypes.DOUBLE, OperandTypes.NUMERIC_NUMERIC)))
          .collect(ImmutableList.toImmutableList());

  private ExtraFunction(String name, SqlReturnTypeInference type, SqlOperandTypeChecker operands) {
    super(
        name,
        null,
        SqlKind.OTHER_FUNCTION,
        type.andThen(SqlTypeTransforms.FORCE_NULLABLE),
        null,
        operands,
        SqlFunctionCategory.NUMERIC,
        false,
        false,
        Optionality.FORBIDDEN);
  }

  /** It may lie between two numbers, whatever their type. */
  private static RelDataType median(SqlOperatorBinding call) {
    return SqlTypeUtil.isNumeric(call.getOperandType(0))
        ? call.getTypeFactory().createSqlType(SqlTypeName.DOUBLE)
        : call.getOperandType(0);
  }
}
