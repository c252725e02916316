package dev.sieve.jdbc.run;

import dev.sieve.runtime.expr.list.FineTimes;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.Timestamp;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.util.TryThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * What a statement's timestamp parameters have beyond milliseconds, which Avatica drops. A plan
 * that compares fine times finds each such value in a variable of its own.
 */
public final class ParameterDigits {
  private static final TryThreadLocal<Map<Integer, Integer>> CURRENT = TryThreadLocal.of(Map.of());

  /** The nanoseconds within its second of each timestamp, by the index of its parameter. */
  private final Map<Integer, Integer> nanos = new HashMap<>();

  /** Takes note of a call to the statement. */
  public void note(Method method, Object[] arguments) {
    if (method.getDeclaringClass() != PreparedStatement.class) {
      return;
    }
    if (method.getName().equals("clearParameters")) {
      nanos.clear();
    } else if (arguments.length > 1 && arguments[0] instanceof Integer position) {
      if (arguments[1] instanceof Timestamp timestamp) {
        nanos.put(position - 1, timestamp.getNanos());
      } else {
        nanos.remove(position - 1);
      }
    }
  }

  /** Gives the digits to the plan that this call binds. A batch has other values than the last. */
  public TryThreadLocal.Memo enter(Method execute) {
    return CURRENT.push(execute.getName().endsWith("Batch") ? Map.of() : nanos);
  }

  /** A parameter's value, which for a timestamp with finer digits is a decimal of milliseconds. */
  public static Object exact(int index, Object value) {
    Integer digits = value instanceof Long ? CURRENT.get().get(index) : null;
    return digits == null ? value : FineTimes.of((Long) value, digits);
  }

  /** Adds the variable for a parameter's time, if that is finer than milliseconds. */
  public static void put(int index, BigDecimal millis, Map<String, Object> variables) {
    if (millis.stripTrailingZeros().scale() > 0) {
      variables.put("?" + FineTimes.exactIndex(index), millis);
    }
  }

  /** The context with some variables added or replaced. */
  public static DataContext extend(DataContext root, Map<String, Object> variables) {
    return variables.isEmpty() ? root : new Extended(root, variables);
  }

  /** The context with the variables for the statement that this thread is executing. */
  static DataContext addTo(DataContext root) {
    Map<String, Object> exact = new HashMap<>();
    for (int index : CURRENT.get().keySet()) {
      // Where the variable is there already, the parameter itself may have been rounded up.
      if (root.get("?" + FineTimes.exactIndex(index)) == null
          && root.get("?" + index) instanceof Long millis
          && exact(index, millis) instanceof BigDecimal fine) {
        put(index, fine, exact);
      }
    }
    return extend(root, exact);
  }

  private record Extended(DataContext root, Map<String, Object> variables) implements DataContext {
    @Override
    public @Nullable Object get(String name) {
      return variables.containsKey(name) ? variables.get(name) : root.get(name);
    }

    @Override
    public @Nullable SchemaPlus getRootSchema() {
      return root.getRootSchema();
    }

    @Override
    public JavaTypeFactory getTypeFactory() {
      return root.getTypeFactory();
    }

    @Override
    public QueryProvider getQueryProvider() {
      return root.getQueryProvider();
    }
  }
}
