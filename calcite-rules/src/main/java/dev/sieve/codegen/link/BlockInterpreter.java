package dev.sieve.codegen.link;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.ConstantExpression;
import org.apache.calcite.linq4j.tree.DeclarationStatement;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.ExpressionType;
import org.apache.calcite.linq4j.tree.GotoStatement;
import org.apache.calcite.linq4j.tree.MemberExpression;
import org.apache.calcite.linq4j.tree.MethodCallExpression;
import org.apache.calcite.linq4j.tree.NewArrayExpression;
import org.apache.calcite.linq4j.tree.NewExpression;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.linq4j.tree.PseudoField;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.linq4j.tree.UnaryExpression;
import org.jspecify.annotations.Nullable;

/**
 * Runs, by reflection, generated code that only finds and connects objects: a table by its name,
 * the rows of a VALUES, a fragment. Such code runs once for an execution, and compiling it would
 * take longer than most small queries do.
 *
 * <p>It accepts declarations, constants, casts, fields, calls and arrays. Code with anything else,
 * such as a class or a correlation variable, is left to the compiler.
 */
public final class BlockInterpreter {
  private static final ClassValue<ListMultimap<String, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected ListMultimap<String, Method> computeValue(Class<?> type) {
          return Multimaps.index(Arrays.asList(type.getMethods()), Method::getName);
        }
      };

  private final Map<String, Object> stash;

  /** The names of the variables, by their place in a frame. */
  private final List<String> variables = new ArrayList<>(List.of(DataContext.ROOT.name));

  private interface Code {
    @Nullable Object run(@Nullable Object[] frame) throws ReflectiveOperationException;
  }

  /** An expression and its static type, which is {@code Void} for a literal null. */
  private record Term(Class<?> type, Code code) {}

  private static final class Unsupported extends Exception {
    private static final long serialVersionUID = 1L;

    Unsupported() {
      super(null, null, false, false);
    }
  }

  private BlockInterpreter(Map<String, Object> stash) {
    this.stash = stash;
  }

  /**
   * What a block returns for a data context, or null if it must be compiled.
   *
   * @param stash the implementor's objects, by the names of their variables
   */
  public static @Nullable Function<DataContext, Enumerable<?>> of(
      BlockStatement block, Map<String, Object> stash) {
    try {
      List<Code> steps = new BlockInterpreter(stash).steps(block);
      return root -> (Enumerable<?>) run(steps, root);
    } catch (Unsupported e) {
      return null;
    }
  }

  private static Object run(List<Code> steps, DataContext root) {
    @Nullable Object[] frame = new Object[steps.size() + 1];
    frame[0] = root;
    try {
      for (int i = 0; i < steps.size(); i++) {
        frame[i + 1] = steps.get(i).run(frame);
      }
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
    return requireNonNull(frame[steps.size()], "rows");
  }

  /** One step for each variable, and a last one for the result. */
  private List<Code> steps(BlockStatement block) throws Unsupported {
    List<Code> steps = new ArrayList<>();
    for (Statement statement : block.statements) {
      if (statement instanceof GotoStatement result && result.expression != null) {
        require(statement.equals(Iterables.getLast(block.statements)));
        steps.add(term(result.expression).code());
        return List.copyOf(steps);
      } else if (!(statement instanceof DeclarationStatement variable)
          || variable.initializer == null) {
        break;
      } else if (!stash.containsKey(variable.parameter.name)) {
        Term value = term(variable.initializer);
        require(accepts(classOf(variable.parameter.type), value.type()));
        steps.add(value.code());
        variables.add(variable.parameter.name);
      }
    }
    throw new Unsupported();
  }

  private Term term(Expression expression) throws Unsupported {
    Class<?> type = classOf(expression.type);
    if (expression instanceof ConstantExpression constant) {
      return constant(constant.value, type);
    } else if (expression instanceof ParameterExpression variable) {
      int place = variables.indexOf(variable.name);
      Object stashed = stash.get(variable.name);
      require(place >= 0 || stashed != null);
      return new Term(type, frame -> place >= 0 ? frame[place] : stashed);
    } else if (expression instanceof UnaryExpression cast
        && cast.nodeType == ExpressionType.Convert) {
      Term operand = term(cast.expression);
      require(!type.isPrimitive() && !operand.type().isPrimitive());
      Code code = operand.code();
      return new Term(type, frame -> type.cast(code.run(frame)));
    } else if (expression instanceof MemberExpression member && member.expression != null) {
      PseudoField field = member.field;
      require(Modifier.isPublic(field.getModifiers()));
      require(Modifier.isPublic(classOf(field.getDeclaringClass()).getModifiers()));
      Code owner = term(member.expression).code();
      return new Term(type, frame -> field.get(owner.run(frame)));
    } else if (expression instanceof MethodCallExpression call) {
      return call(call);
    } else if (expression instanceof NewExpression object
        && object.memberDeclarations == null
        && object.arguments != null) {
      List<Term> arguments = terms(object.arguments);
      Constructor<?> constructor = overload(Arrays.asList(type.getConstructors()), arguments);
      return new Term(type, frame -> constructor.newInstance(values(arguments, frame)));
    } else if (expression instanceof NewArrayExpression array && array.expressions != null) {
      return array(type, terms(array.expressions));
    }
    throw new Unsupported();
  }

  /** Only an immutable value can stand for the copy that compiled code would make. */
  private static Term constant(@Nullable Object value, Class<?> type) throws Unsupported {
    if (value == null) {
      return new Term(Void.class, frame -> null);
    }
    require(
        value instanceof String
            || value instanceof BigDecimal
            || value instanceof Class
            || Primitive.isBox(value.getClass()));
    require(Primitive.box(type) == value.getClass());
    return new Term(type, frame -> value);
  }

  private Term call(MethodCallExpression call) throws Unsupported {
    Term target =
        call.targetExpression == null
            ? new Term(call.method.getDeclaringClass(), frame -> null)
            : term(call.targetExpression);
    List<Term> arguments = terms(call.expressions);
    Method method = overload(METHODS.get(target.type()).get(call.method.getName()), arguments);
    return new Term(
        method.getReturnType(),
        frame -> method.invoke(target.code().run(frame), values(arguments, frame)));
  }

  private static Term array(Class<?> type, List<Term> items) throws Unsupported {
    Class<?> component = type.getComponentType();
    require(component != null && !component.isPrimitive());
    for (Term item : items) {
      require(accepts(component, Primitive.box(item.type())));
    }
    return new Term(
        type,
        frame -> {
          @Nullable Object[] array = (Object[]) Array.newInstance(component, items.size());
          System.arraycopy(values(items, frame), 0, array, 0, array.length);
          return array;
        });
  }

  /** Generated code is text, so the compiler would choose the most specific overload anew. */
  private static <T extends Executable> T overload(List<T> candidates, List<Term> arguments)
      throws Unsupported {
    Class<?>[] types = arguments.stream().map(Term::type).toArray(Class<?>[]::new);
    List<T> applicable = candidates.stream().filter(each -> accepts(each, types)).toList();
    for (T each : applicable) {
      if (Modifier.isPublic(each.getDeclaringClass().getModifiers())
          && applicable.stream().allMatch(other -> accepts(other, each.getParameterTypes()))) {
        return each;
      }
    }
    throw new Unsupported();
  }

  private static boolean accepts(Executable callee, Class<?>[] arguments) {
    Class<?>[] parameters = callee.getParameterTypes();
    return parameters.length == arguments.length
        && IntStream.range(0, arguments.length).allMatch(i -> accepts(parameters[i], arguments[i]));
  }

  private static boolean accepts(Class<?> variable, Class<?> value) {
    return value == Void.class ? !variable.isPrimitive() : variable.isAssignableFrom(value);
  }

  private List<Term> terms(List<Expression> expressions) throws Unsupported {
    List<Term> terms = new ArrayList<>();
    for (Expression expression : expressions) {
      terms.add(term(expression));
    }
    return List.copyOf(terms);
  }

  private static @Nullable Object[] values(List<Term> terms, @Nullable Object[] frame)
      throws ReflectiveOperationException {
    @Nullable Object[] values = new Object[terms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = terms.get(i).code().run(frame);
    }
    return values;
  }

  /** A record type that the code declares itself has no class yet. */
  private static Class<?> classOf(Type type) throws Unsupported {
    if (type instanceof Class<?> known) {
      return known;
    } else if (type instanceof java.lang.reflect.ParameterizedType generic) {
      return classOf(generic.getRawType());
    } else if (type instanceof Types.ArrayType array) {
      return classOf(array.getComponentType()).arrayType();
    }
    throw new Unsupported();
  }

  private static void require(boolean supported) throws Unsupported {
    if (!supported) {
      throw new Unsupported();
    }
  }
}
