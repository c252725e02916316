package dev.sieve.jdbc.connection;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/**
 * Puts an object in front of a result set, so that {@code getStatement} gives the statement that
 * the caller holds.
 *
 * <p>A subclass cannot, because Avatica narrows that method's type to its own class. A proxy would
 * add a reflective call to every value that is read. So a class that passes on the other 190
 * methods is compiled once, with the compiler that Calcite uses for every query.
 */
final class ResultSetFronts {
  private static final String NAME = "SieveResultSetFront";
  private static final Constructor<? extends ResultSet> CONSTRUCTOR = compile();

  private ResultSetFronts() {}

  static ResultSet of(ResultSet rows, Statement owner, Runnable onUnwrap) throws SQLException {
    try {
      return CONSTRUCTOR.newInstance(rows, owner, onUnwrap);
    } catch (ReflectiveOperationException e) {
      throw new SQLException("Cannot make a result set", e);
    }
  }

  private static Constructor<? extends ResultSet> compile() {
    String source =
        """
        public final class %1$s implements java.sql.ResultSet {
          private final java.sql.ResultSet rows;
          private final java.sql.Statement owner;
          private final %3$s digits;
          private final Runnable onUnwrap;
          public %1$s(java.sql.ResultSet rows, java.sql.Statement owner, Runnable onUnwrap) {
            this.onUnwrap = onUnwrap;
            this.rows = rows;
            this.owner = owner;
            this.digits = new %3$s(rows);
          }
          %2$s
        }
        """
            .formatted(
                NAME,
                Stream.of(ResultSet.class.getMethods())
                    .map(ResultSetFronts::declare)
                    .collect(Collectors.joining()),
                TimestampDigits.class.getName());
    try {
      SimpleCompiler compiler = new SimpleCompiler();
      compiler.setParentClassLoader(ResultSetFronts.class.getClassLoader());
      compiler.cook(source);
      return compiler
          .getClassLoader()
          .loadClass(NAME)
          .asSubclass(ResultSet.class)
          .getConstructor(ResultSet.class, Statement.class, Runnable.class);
    } catch (CompileException | ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot compile " + NAME, e);
    }
  }

  private static String declare(Method method) {
    StringJoiner parameters = new StringJoiner(", ");
    StringJoiner arguments = new StringJoiner(", ");
    Class<?>[] types = method.getParameterTypes();
    for (int i = 0; i < types.length; i++) {
      parameters.add(types[i].getCanonicalName() + " a" + i);
      arguments.add("a" + i);
    }
    String call = "rows." + method.getName() + "(" + arguments + ");";
    String body =
        switch (method.getName()) {
          case "getStatement" -> call + " return owner;";
          case "getObject", "getTimestamp" ->
              "Object value = %s return (%s) digits.addTo(value, a0);"
                  .formatted(call, method.getReturnType().getName());
          case "unwrap" -> "if (a0.isInstance(this)) return this; onUnwrap.run(); return " + call;
          default -> method.getReturnType() == void.class ? call : "return " + call;
        };
    // The statement is closed once nothing reaches it, which must not be during a call.
    return "public %s %s(%s) throws %s { try { %s } finally { java.lang.ref.Reference.reachabilityFence(owner); } }\n"
        .formatted(
            method.getReturnType().getCanonicalName(),
            method.getName(),
            parameters,
            method.getExceptionTypes()[0].getName(),
            body);
  }
}
