package dev.sieve.finetime;

import com.google.common.base.CaseFormat;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.adapter.enumerable.NullPolicy;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/** One of the functions of {@link TimeConversion}, as an operator that is NULL if an operand is. */
final class TimeOperator extends SqlUserDefinedFunction {
  private final String method;

  private TimeOperator(String method, int operands, RelDataType type) {
    super(
        new SqlIdentifier(
            "TIME_" + CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, method),
            SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type).andThen(SqlTypeTransforms.TO_NULLABLE),
        null,
        null,
        new Implementation(
            Types.lookupMethod(
                TimeConversion.class,
                method,
                Collections.<Class<?>>nCopies(operands, Object.class).toArray(Class<?>[]::new))));
    this.method = method;
  }

  static RexNode call(RexBuilder rex, String method, RelDataType type, RexNode... operands) {
    RelDataType notNull = rex.getTypeFactory().createTypeWithNullability(type, false);
    return rex.makeCall(new TimeOperator(method, operands.length, notNull), operands);
  }

  static boolean isCall(RexNode node, String method) {
    return node instanceof RexCall call
        && call.getOperator() instanceof TimeOperator operator
        && operator.method.equals(method);
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () -> Strong.Policy.ANY;
  }

  private record Implementation(Method method) implements ImplementableFunction {
    @Override
    public List<FunctionParameter> getParameters() {
      return List.of();
    }

    @Override
    public CallImplementor getImplementor() {
      return RexImpTable.createImplementor(
          (translator, call, operands) ->
              Expressions.call(method, operands.stream().map(Expressions::box).toList()),
          NullPolicy.STRICT,
          false);
    }
  }
}
