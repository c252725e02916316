package dev.sieve.jdbc.connection;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.jspecify.annotations.Nullable;

/** Has a connection's metadata, and the result sets that it gives, lead back to that connection. */
final class MetadataProxy extends JdbcProxy {
  private final Connection connection;

  private MetadataProxy(DatabaseMetaData calcite, Connection connection) {
    super(calcite);
    this.connection = connection;
  }

  static DatabaseMetaData of(DatabaseMetaData calcite, Connection connection) {
    return new MetadataProxy(calcite, connection).as(DatabaseMetaData.class);
  }

  @Override
  @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("getConnection")) {
      return connection;
    }
    Object result = forward(method, arguments);
    return result instanceof AvaticaResultSet rows && rows.getStatement() != null
        ? ResultSetFronts.of(rows, StatementProxy.of(rows.getStatement(), connection), () -> {})
        : result;
  }
}
