package dev.sieve.remote.text;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.expr.list.FineTimes;
import dev.sieve.runtime.pipeline.Context;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * One value in a statement.
 *
 * @param typed whether it must bring its type, since no column beside it gives it one
 */
public record ValuePlaceholder(Origin origin, RelDataType type, boolean typed)
    implements Placeholder {
  /** Where the value comes from. */
  public sealed interface Origin {}

  /** A literal of the statement that Sieve was given. */
  public record Constant(@Nullable Object value) implements Origin {}

  /** A parameter of that statement or, if the index is negative, a value of an outer row. */
  public record Bound(int index) implements Origin {}

  /** An expression without columns, which Sieve evaluates for each execution. */
  public record Computed(Supplier<Function1<DataContext, @Nullable Object[]>> code)
      implements Origin {
    public Computed(RexNode expression, RexBuilder rex) {
      this(
          Suppliers.memoize(
              () ->
                  RexExecutorImpl.getExecutable(
                          rex, List.of(expression), rex.getTypeFactory().builder().build())
                      .getFunction()));
    }

    /** Generated code may keep state, such as a formatter, between calls. */
    private synchronized @Nullable Object evaluate(Arguments arguments) {
      return code.get().apply(DataContexts.of(arguments.context().variables()))[0];
    }
  }

  @Override
  public void write(SqlText out, Arguments arguments) {
    if (origin instanceof Computed computed) {
      write(out, computed.evaluate(arguments));
    } else if (origin instanceof Bound bound) {
      Context context = arguments.context();
      Object fine =
          bound.index() < 0
              ? null
              : context.variables().apply("?" + FineTimes.exactIndex(bound.index()));
      Object value = fine != null ? fine : context.variables().apply("?" + bound.index());
      if (typed || bound.index() < 0) {
        write(out, value);
      } else {
        SqlValues.writeParameter(out, value, type);
      }
    } else {
      outline(out);
    }
  }

  @Override
  public void outline(SqlText out) {
    if (origin instanceof Constant constant) {
      write(out, constant.value());
    } else {
      out.append("?");
    }
  }

  private void write(SqlText out, @Nullable Object value) {
    if (typed) {
      SqlValues.writeTyped(out, value, type);
    } else {
      SqlValues.write(out, value, type);
    }
  }
}
