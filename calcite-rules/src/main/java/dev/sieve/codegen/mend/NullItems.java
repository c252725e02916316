package dev.sieve.codegen.mend;

import dev.sieve.runtime.scalar.Choices;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MethodCallExpression;
import org.apache.calcite.linq4j.tree.Shuttle;
import org.apache.calcite.util.BuiltInMethod;
import org.jspecify.annotations.Nullable;

/** Has the cast of a collection skip NULL items, on which Calcite's code fails. */
public final class NullItems extends Shuttle {
  @Override
  public Expression visit(
      MethodCallExpression call, @Nullable Expression target, List<Expression> arguments) {
    return call.method.equals(BuiltInMethod.LIST_TRANSFORM.method)
        ? Expressions.call(Choices.class, "mapItems", arguments)
        : super.visit(call, target, arguments);
  }
}
