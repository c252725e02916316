package dev.sieve.jdbc.connection;

import java.lang.ref.Reference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * A proxy in front of one of Calcite's JDBC objects, whose classes cannot be extended. It passes
 * calls on, and reports Sieve's failures as they are and not as Avatica wraps them.
 */
abstract class JdbcProxy implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  private final Object target;

  JdbcProxy(Object target) {
    this.target = target;
  }

  final <T> T as(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(JdbcProxy.class.getClassLoader(), new Class<?>[] {type}, this));
  }

  @Override
  public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? NO_ARGUMENTS : given;
    if (method.getName().equals("equals")) {
      return proxy == arguments[0];
    }
    if (method.getName().equals("unwrap") && ((Class<?>) arguments[0]).isInstance(proxy)) {
      return proxy;
    }
    try {
      return call(proxy, method, arguments);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Answers a call, or has {@link #forward} answer it. */
  abstract @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable;

  final @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      Failures.throwIfFromSieve(e);
      throw e.getTargetException();
    }
  }
}
