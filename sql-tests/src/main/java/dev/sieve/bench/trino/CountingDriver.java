package dev.sieve.bench.trino;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;

/** Stands in for a database's driver in a model, and counts the rows that queries pull. */
public final class CountingDriver implements Driver {
  static final AtomicLong ROWS = new AtomicLong();

  @Override
  public Connection connect(String url, Properties info) throws SQLException {
    return counting(Connection.class, DriverManager.getConnection(url, info));
  }

  @Override
  public boolean acceptsURL(String url) {
    return true;
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  private static <T> T counting(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            CountingDriver.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Object result;
              try {
                result = method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              if (method.getName().equals("next") && Boolean.TRUE.equals(result)) {
                ROWS.incrementAndGet();
              }
              Class<?> returned = method.getReturnType();
              boolean wrapped =
                  returned == ResultSet.class || Statement.class.isAssignableFrom(returned);
              return wrapped && result != null ? counting(returned, result) : result;
            }));
  }
}
