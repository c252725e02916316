package dev.sieve.runtime.expr;

import com.google.common.base.Suppliers;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that is the same for every row of one run. It is computed for the first row that needs
 * it, so a guard protects it too.
 */
public record Constant(ValueType type, Source source) implements Expression {
  /** No budget counts a constant, so one that is longer than this is held once. */
  static final int LONG_BYTES = 1 << 16;

  private static final Interner<String> LONG_STRINGS = Interners.newWeakInterner();

  /** Gives the value in the form that Calcite's operators do. */
  @FunctionalInterface
  public interface Source {
    @Nullable Object apply(Context context);
  }

  public static Constant of(ValueType type, @Nullable Object literal) {
    return new Constant(type, new Literal(literal));
  }

  /** The value of an expression that reads no column. */
  public static Constant computed(Expression expression) {
    return new Constant(
        expression.type(),
        context -> {
          Batch oneRow = Shared.startOn(new Batch(new Column[0], 1));
          return expression.open(context).get().evaluate(oneRow).objects(1)[0];
        });
  }

  public @Nullable Object value(Context context) {
    Object value = source.apply(context);
    return value instanceof String text && text.length() > LONG_BYTES
        ? LONG_STRINGS.intern(text)
        : value;
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Values> values =
        Suppliers.memoize(() -> Values.of(new ConstantColumn(type, value(context))));
    return () -> batch -> values.get();
  }

  /** Whether the value is known already, and so cannot fail. */
  public boolean isLiteral() {
    return source instanceof Literal;
  }

  private record Literal(@Nullable Object value) implements Source {
    @Override
    public @Nullable Object apply(Context context) {
      return value;
    }
  }
}
