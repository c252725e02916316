package dev.sieve.logical.list;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.expr.list.Deferred;
import dev.sieve.runtime.expr.list.Parameter;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.SchemaPlus;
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
    List<Object> arguments,
    ItemCompiler compiler)
    implements Deferred {
  @Override
  @SuppressWarnings("NullAway") // It misreads the nullable type argument in another module.
  public @Nullable Object value(Function<String, @Nullable Object> variables) {
    return requireNonNull(code.apply(new Arguments(this, variables)))[0];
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

  /** The statement's variables, with the item's arguments in place of its parameters. */
  private record Arguments(ComputedItem item, Function<String, @Nullable Object> variables)
      implements DataContext {
    @Override
    @SuppressWarnings("NullAway") // As for value.
    public @Nullable Object get(String name) {
      if (!name.startsWith("?")) {
        return variables.apply(name);
      }
      Object argument = item.arguments().get(Integer.parseInt(name.substring(1)));
      return argument instanceof Parameter parameter ? parameter.value(variables) : argument;
    }

    @Override
    public JavaTypeFactory getTypeFactory() {
      return item.compiler().types();
    }

    @Override
    public @Nullable SchemaPlus getRootSchema() {
      return null;
    }

    @Override
    public QueryProvider getQueryProvider() {
      return Linq4j.DEFAULT_PROVIDER;
    }
  }
}
