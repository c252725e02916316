package dev.sieve.scalar;

import dev.sieve.runtime.expr.ScalarFunction;
import dev.sieve.runtime.expr.function.BoxedFunction;
import dev.sieve.runtime.expr.function.Kernel;
import dev.sieve.runtime.expr.function.TimeKernels;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.adapter.enumerable.NullPolicy;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/**
 * A {@link TimeFunction} as an operator, which no adapter takes and any of Calcite's nodes runs.
 */
sealed class TimeOperator extends SqlUserDefinedFunction {
  private final TimeFunction timeFunction;

  private TimeOperator(TimeFunction function, RelDataType type) {
    super(
        new SqlIdentifier("TIME_" + function, SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type).andThen(SqlTypeTransforms.TO_NULLABLE),
        null,
        null,
        new Implementation(function));
    this.timeFunction = function;
  }

  static TimeOperator of(TimeFunction function, RelDataType type) {
    return function.canFail() ? new TimeOperator(function, type) : new Total(function, type);
  }

  TimeFunction function() {
    return timeFunction;
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () -> Strong.Policy.ANY;
  }

  /** A function that cannot fail, so that the planner may move it, and threads may share it. */
  private static final class Total extends TimeOperator implements RuntimeCall {
    Total(TimeFunction function, RelDataType type) {
      super(function, type);
    }

    @Override
    @SuppressWarnings("NullAway") // The operands have been checked.
    public ScalarFunction.Factory implement(RexCall call, RelNode owner) {
      return context ->
          operands -> Arrays.asList(operands).contains(null) ? null : function().apply(operands);
    }

    @Override
    public Kernel kernel(RexCall call) {
      BoxedFunction boxed = function()::apply;
      return switch (function()) {
        case TO_TIMESTAMP -> TimeKernels.toMillis(ValueType.LONG).orElse(boxed);
        case TO_TIME -> TimeKernels.toMillis(ValueType.INT).orElse(boxed);
        case TO_INTERVAL -> TimeKernels.toInterval().orElse(boxed);
        case FRACTION -> TimeKernels.fraction().orElse(boxed);
        case OF_MILLIS ->
            TimeKernels.ofMillis(RexLiteral.intValue(call.getOperands().get(1))).orElse(boxed);
        default -> Kernel.boxed(boxed);
      };
    }
  }

  private record Implementation(TimeFunction function) implements ImplementableFunction {
    @Override
    public List<FunctionParameter> getParameters() {
      return List.of();
    }

    @Override
    public CallImplementor getImplementor() {
      return RexImpTable.createImplementor(
          (translator, call, operands) -> {
            List<Expression> boxed = operands.stream().map(Expressions::box).toList();
            return Expressions.call(
                Expressions.constant(function),
                "apply",
                Expressions.newArrayInit(Object.class, boxed));
          },
          NullPolicy.STRICT,
          false);
    }
  }
}
