package dev.sieve.jdbc;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.tools.RelRunner;
import org.jspecify.annotations.Nullable;

/** Gives every statement of a connection a {@link StatementProxy}. */
final class ConnectionProxy extends JdbcProxy {
  private final Connection calcite;
  private final SieveConnection sieve;

  private ConnectionProxy(Connection calcite, SieveConnection sieve) {
    super(calcite);
    this.calcite = calcite;
    this.sieve = sieve;
  }

  static CalciteConnection of(Connection calcite, SieveConnection sieve) {
    return new ConnectionProxy(calcite, sieve).as(CalciteConnection.class);
  }

  @Override
  @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("isWrapperFor")
        && (arguments[0] == SieveConnection.class || arguments[0] == RelRunner.class)) {
      return true;
    }
    if (name.equals("unwrap") && arguments[0] == SieveConnection.class) {
      return sieve;
    }
    if (name.equals("close")) {
      try (calcite) {
        sieve.close();
        return null;
      }
    }
    Object result = forward(method, arguments);
    if (result instanceof RelRunner runner) {
      return (RelRunner) plan -> (PreparedStatement) front(runner.prepareStatement(plan), proxy);
    }
    return result instanceof Statement statement ? front(statement, proxy) : result;
  }

  private static Statement front(Statement statement, Object proxy) throws SQLException {
    return StatementProxy.of(statement.unwrap(AvaticaStatement.class), (Connection) proxy);
  }
}
