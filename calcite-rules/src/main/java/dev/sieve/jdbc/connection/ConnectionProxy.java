package dev.sieve.jdbc.connection;

import dev.sieve.jdbc.SieveConnection;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelRunner;
import org.jspecify.annotations.Nullable;

/** Gives every statement of a connection a {@link StatementProxy}. */
final class ConnectionProxy extends JdbcProxy {
  private final Connection calcite;
  private final ConnectionState sieve;

  private ConnectionProxy(Connection calcite, ConnectionState sieve) {
    super(calcite);
    this.calcite = calcite;
    this.sieve = sieve;
  }

  static CalciteConnection of(Connection calcite, ConnectionState sieve) {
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
    if (name.equals("unwrap")) {
      return result instanceof RelRunner runner
          ? (RelRunner) plan -> prepare(runner, plan, proxy)
          : result;
    }
    if (result instanceof DatabaseMetaData metadata) {
      return MetadataProxy.of(metadata, (Connection) proxy);
    }
    return result instanceof Statement statement ? front(statement, proxy) : result;
  }

  private static Statement front(Statement statement, Object proxy) throws SQLException {
    return StatementProxy.of(statement.unwrap(AvaticaStatement.class), (Connection) proxy);
  }

  private static PreparedStatement prepare(RelRunner runner, RelNode plan, Object proxy)
      throws SQLException {
    try {
      return (PreparedStatement) front(runner.prepareStatement(plan), proxy);
    } catch (SQLException | IncompatibleClassChangeError e) {
      Failures.throwIfFromSieve(e);
      throw e;
    }
  }
}
