package dev.sieve.jdbc.connection;

import dev.sieve.jdbc.parameters.ParameterizedSignature;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Handler;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.apache.calcite.jdbc.CalciteFactory;
import org.apache.calcite.jdbc.CalciteSchema;
import org.jspecify.annotations.Nullable;

/** Makes Calcite's JDBC objects, except that result sets are {@link SieveResultSet}s. */
final class SieveFactory extends CalciteFactory {
  private final CalciteFactory host;
  private final Handler handler;

  /** Stands in front of a driver's factory, which Calcite needs to be a {@link CalciteFactory}. */
  SieveFactory(AvaticaFactory host, Handler handler) {
    super(host.getJdbcMajorVersion(), host.getJdbcMinorVersion());
    this.host = host instanceof SieveFactory sieves ? sieves.host : (CalciteFactory) host;
    this.handler = handler;
  }

  @Override
  public AvaticaResultSet newResultSet(
      AvaticaStatement statement,
      QueryState state,
      Meta.Signature signature,
      TimeZone timeZone,
      Meta.Frame firstFrame)
      throws SQLException {
    Meta.Signature fitted = ParameterizedSignature.forValuesOf(statement, signature);
    return new SieveResultSet(
        statement,
        fitted,
        newResultSetMetaData(statement, fitted),
        timeZone,
        firstFrame,
        host,
        handler,
        Connections.read(statement.connection, Connections.META, Meta.class));
  }

  @Override
  public AvaticaConnection newConnection(
      UnregisteredDriver driver,
      AvaticaFactory factory,
      String url,
      Properties info,
      @Nullable CalciteSchema rootSchema,
      @Nullable JavaTypeFactory typeFactory) {
    return host.newConnection(driver, factory, url, info, rootSchema, typeFactory);
  }

  @Override
  public AvaticaStatement newStatement(
      AvaticaConnection connection,
      Meta.@Nullable StatementHandle handle,
      int type,
      int concurrency,
      int holdability)
      throws SQLException {
    return host.newStatement(connection, handle, type, concurrency, holdability);
  }

  @Override
  public AvaticaPreparedStatement newPreparedStatement(
      AvaticaConnection connection,
      Meta.@Nullable StatementHandle handle,
      Meta.Signature signature,
      int type,
      int concurrency,
      int holdability)
      throws SQLException {
    return host.newPreparedStatement(connection, handle, signature, type, concurrency, holdability);
  }

  @Override
  public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
    return host.newDatabaseMetaData(connection);
  }

  @Override
  public ResultSetMetaData newResultSetMetaData(
      AvaticaStatement statement, Meta.Signature signature) throws SQLException {
    return host.newResultSetMetaData(statement, signature);
  }
}
