package dev.sieve.codegen.mend;

import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.function.Deterministic;
import org.apache.calcite.linq4j.tree.ConstantExpression;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.MemberDeclaration;
import org.apache.calcite.linq4j.tree.NewExpression;
import org.apache.calcite.linq4j.tree.Shuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of a row's code the objects that are meant to be made once: decimal literals, and the
 * objects of functions whose constructors are {@link Deterministic}.
 *
 * <pre>
 * new RegexFunction().regexpContains(s, p)  becomes  ((RegexFunction) state[0]).regexpContains(s, p)
 * </pre>
 *
 * <p>Calcite puts them in static fields, which all threads and executions of a plan would share.
 */
public final class KeptObjects extends Shuttle {
  private final Expression state;
  private final List<Supplier<Object>> makers = new ArrayList<>();

  public KeptObjects(Expression state) {
    this.state = state;
  }

  /** What makes each element of the state. */
  public List<Supplier<Object>> makers() {
    return List.copyOf(makers);
  }

  @Override
  public Expression visit(
      NewExpression made, List<Expression> arguments, @Nullable List<MemberDeclaration> members) {
    Supplier<Object> maker =
        members == null && made.type instanceof Class<?> type ? maker(type, arguments) : null;
    if (maker == null) {
      return super.visit(made, arguments, members);
    }
    makers.add(maker);
    return Expressions.convert_(
        Expressions.arrayIndex(state, Expressions.constant(makers.size() - 1)), made.type);
  }

  private static @Nullable Supplier<Object> maker(Class<?> type, List<Expression> arguments) {
    if (type == BigDecimal.class
        && arguments.size() == 1
        && arguments.get(0) instanceof ConstantExpression constant
        && constant.value instanceof String digits) {
      return () -> new BigDecimal(digits);
    }
    Constructor<?> constructor = arguments.isEmpty() ? constructorOfState(type) : null;
    return constructor == null ? null : () -> make(constructor);
  }

  /** The constructor of a function whose object is made once, or null for any other class. */
  static @Nullable Constructor<?> constructorOfState(Class<?> type) {
    for (Constructor<?> constructor : type.getConstructors()) {
      if (constructor.getParameterCount() == 0
          && (constructor.isAnnotationPresent(Deterministic.class)
              || type.isAnnotationPresent(Deterministic.class))) {
        return constructor;
      }
    }
    return null;
  }

  private static Object make(Constructor<?> constructor) {
    try {
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw Util.throwAsRuntime(Util.causeOrSelf(e));
    }
  }
}
