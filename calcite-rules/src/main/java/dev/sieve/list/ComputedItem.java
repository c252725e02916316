package dev.sieve.list;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.list.Deferred;
import dev.sieve.runtime.expr.list.Parameter;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * An item that is an expression of literals and parameters.
 *
 * @param code evaluates every expression of this shape, and takes its arguments as parameters
 * @param arguments constants and {@link Parameter}s
 */
record ComputedItem(
    RexNode expression,
    Function1<DataContext, @Nullable Object @Nullable []> code,
    List<Object> arguments)
    implements Deferred {
  @Override
  @SuppressWarnings("NullAway") // A variable may be null, which DataContexts.of does not declare.
  public @Nullable Object value(Function<String, @Nullable Object> variables) {
    DataContext context =
        DataContexts.of(
            name -> {
              if (!name.startsWith("?")) {
                return variables.apply(name);
              }
              Object argument = arguments.get(Integer.parseInt(name.substring(1)));
              return argument instanceof Parameter parameter
                  ? parameter.value(variables)
                  : argument;
            });
    return requireNonNull(code.apply(context))[0];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ComputedItem that && expression.equals(that.expression);
  }

  @Override
  public int hashCode() {
    return expression.hashCode();
  }

  @Override
  public String toString() {
    return expression.toString();
  }
}
