package dev.sieve.jdbc.connection;

import dev.sieve.SieveConfig;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.Driver;

/** Opens Sieve's connections, for {@code dev.sieve.Driver} and {@code Sieve.wrap}. */
public final class Connections {
  public static final String URL_PREFIX = "jdbc:sieve:";

  static final Field META = field("meta");

  private Connections() {}

  /** Opens a connection as a driver of Calcite's does, model and all. */
  public static CalciteConnection open(
      Driver host, AvaticaFactory hostFactory, String url, Properties info, SieveConfig config)
      throws SQLException {
    ConnectionState state = ConnectionState.open(config, info);
    SieveFactory factory = new SieveFactory(hostFactory, host.handler);
    AvaticaConnection connection =
        factory.newConnection(ConnectionDriver.of(host, state), factory, url, info);
    host.handler.onConnectionInit(connection);
    return ConnectionProxy.of(connection, state);
  }

  /**
   * Opens a connection over the schemas of another, with its driver. The model is not read again.
   */
  public static CalciteConnection over(CalciteConnection other, SieveConfig config)
      throws SQLException {
    AvaticaConnection avatica = other.unwrap(AvaticaConnection.class);
    Driver driver = read(avatica, field("driver"), Driver.class);
    Driver host = driver instanceof ConnectionDriver sieves ? sieves.host() : driver;
    Properties properties = (Properties) other.getProperties().clone();
    ConnectionState state = ConnectionState.open(config, properties);
    SieveFactory factory =
        new SieveFactory(read(avatica, field("factory"), AvaticaFactory.class), host.handler);
    Connection connection =
        factory.newConnection(
            ConnectionDriver.of(host, state),
            factory,
            URL_PREFIX,
            properties,
            CalciteSchema.from(other.getRootSchema()),
            other.getTypeFactory());
    connection.setSchema(other.getSchema());
    return ConnectionProxy.of(connection, state);
  }

  /** Avatica shows a connection's parts only to subclasses, and Calcite allows none. */
  private static Field field(String name) {
    try {
      Field field = AvaticaConnection.class.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("Avatica's connection has no " + name, e);
    }
  }

  static <T> T read(AvaticaConnection connection, Field field, Class<T> type) throws SQLException {
    try {
      return type.cast(field.get(connection));
    } catch (IllegalAccessException e) {
      throw new SQLException("Cannot read the connection's " + field.getName(), e);
    }
  }
}
