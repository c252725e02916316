package dev.sieve.jdbc;

import dev.sieve.SieveConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteSchema;
import org.jspecify.annotations.Nullable;

/** Opens Sieve's connections, for {@code dev.sieve.Driver} and {@code Sieve.wrap}. */
public final class Connections {
  public static final String URL_PREFIX = "jdbc:sieve:";

  private Connections() {}

  /** Opens a connection as Calcite's driver does, model and all. */
  public static CalciteConnection open(String url, @Nullable Properties info, SieveConfig config)
      throws SQLException {
    SieveConnection sieve = new SieveConnection(config);
    return ConnectionProxy.of(new HookedDriver(sieve).connect(url, info), sieve);
  }

  /** Opens a connection over the schemas of another, whose model is not read again. */
  public static CalciteConnection over(CalciteConnection other, SieveConfig config)
      throws SQLException {
    SieveConnection sieve = new SieveConnection(config);
    SieveFactory factory = new SieveFactory();
    Connection connection =
        factory.newConnection(
            new HookedDriver(sieve),
            factory,
            URL_PREFIX,
            (Properties) other.getProperties().clone(),
            CalciteSchema.from(other.getRootSchema()),
            other.getTypeFactory());
    connection.setSchema(other.getSchema());
    return ConnectionProxy.of(connection, sieve);
  }

  /** Calcite asks a driver for a preparer without naming the connection, so each has its own. */
  private static final class HookedDriver extends org.apache.calcite.jdbc.Driver {
    HookedDriver(SieveConnection sieve) {
      super(() -> new SievePrepare(sieve));
    }

    @Override
    protected String getConnectStringPrefix() {
      return URL_PREFIX;
    }

    @Override
    protected AvaticaFactory createFactory() {
      return new SieveFactory();
    }
  }
}
