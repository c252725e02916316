package dev.sieve.physical.aggregates;

import com.google.common.collect.ImmutableList;
import dev.sieve.runtime.aggregate.function.Regression;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlSingleOperandTypeChecker;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** An aggregate function that Calcite lacks. Only Sieve's operators run it. */
public class ExtraFunction extends SqlAggFunction {
  private static final SqlSingleOperandTypeChecker MEASURABLE =
      OperandTypes.NUMERIC.or(OperandTypes.DATETIME).or(OperandTypes.INTERVAL);

  /** The functions that a statement may name. */
  public static final ImmutableList<SqlAggFunction> NAMED =
      Stream.concat(
              Stream.of(new ExtraFunction("MEDIAN", ExtraFunction::between, MEASURABLE)),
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

  /** A percentile whose arguments are its values and its fraction, so that it needs no order. */
  public static SqlAggFunction percentile(boolean continuous, boolean descending) {
    String name = continuous ? "PERCENTILE_CONT" : "PERCENTILE_DISC";
    return new ExtraFunction(
        descending ? name + "_DESC" : name,
        continuous ? ExtraFunction::between : ExtraFunction::among,
        OperandTypes.sequence(
            name + "(<fraction>) WITHIN GROUP (ORDER BY <NUMERIC, DATETIME or INTERVAL>)",
            MEASURABLE,
            OperandTypes.UNIT_INTERVAL_NUMERIC_LITERAL)) {
      /** Its name would be looked up as that of Calcite's function. */
      @Override
      public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return validateOperands(validator, scope, call);
      }
    };
  }

  /** Whether a function gives one of the values of its first argument, by their rank. */
  public static boolean isDiscretePercentile(SqlAggFunction function) {
    return function instanceof ExtraFunction && function.getName().startsWith("PERCENTILE_DISC");
  }

  /** The type of a value that may lie between two of the first argument's. */
  private static RelDataType between(SqlOperatorBinding call) {
    return SqlTypeUtil.isNumeric(call.getOperandType(0))
        ? call.getTypeFactory().createSqlType(SqlTypeName.DOUBLE)
        : among(call);
  }

  /** That of the first argument. A Java field's date or time becomes SQL's, which is a number. */
  private static RelDataType among(SqlOperatorBinding call) {
    RelDataType type = call.getOperandType(0);
    return SqlTypeUtil.isDatetime(type)
        ? JavaTypeFactoryImpl.toSql(call.getTypeFactory(), type)
        : type;
  }
}
