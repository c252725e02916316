package dev.sieve.scalar.corrected;

import com.google.common.base.CaseFormat;
import com.google.common.collect.MoreCollectors;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.NotNullImplementor;
import org.apache.calcite.adapter.enumerable.NullPolicy;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;

/** A static method of the runtime as an operator, whose result is NULL if an operand is. */
final class StandIn extends SqlUserDefinedFunction {
  private StandIn(String name, Method method, NullPolicy nulls) {
    super(
        new SqlIdentifier(name, SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        null,
        new Code(RexImpTable.createImplementor(caller(method), nulls, false)));
  }

  /** A call of the method in place of another, under whose name it shows in a plan. */
  static RexNode replace(
      RexBuilder rex, RexCall call, Class<?> owner, String method, List<RexNode> operands) {
    Method target = find(owner, method, operands);
    return rex.makeCall(
        call.getType(), new StandIn(call.op.getName(), target, NullPolicy.SEMI_STRICT), operands);
  }

  /** A call of the method under its own name. */
  static RexNode call(
      RexBuilder rex, RelDataType type, Class<?> owner, String method, RexNode... arguments) {
    List<RexNode> operands = List.of(arguments);
    String name = CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, method);
    return rex.makeCall(
        type, new StandIn(name, find(owner, method, operands), NullPolicy.SEMI_STRICT), operands);
  }

  private static Method find(Class<?> owner, String name, List<RexNode> operands) {
    return Arrays.stream(owner.getMethods())
        .filter(m -> m.getName().equals(name) && m.getParameterCount() == operands.size())
        .collect(MoreCollectors.onlyElement());
  }

  private static NotNullImplementor caller(Method method) {
    return (translator, call, operands) -> {
      List<Expression> arguments = new ArrayList<>();
      for (Class<?> type : method.getParameterTypes()) {
        Expression operand = operands.get(arguments.size());
        arguments.add(
            type == String.class || type == BigDecimal.class
                ? EnumUtils.convert(operand, type)
                : Expressions.convert_(Expressions.box(operand), type));
      }
      return Expressions.call(method, arguments);
    };
  }

  private record Code(CallImplementor getImplementor) implements ImplementableFunction {
    @Override
    public List<FunctionParameter> getParameters() {
      return List.of();
    }
  }
}
