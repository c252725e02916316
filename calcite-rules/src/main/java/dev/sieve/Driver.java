package dev.sieve;

import dev.sieve.jdbc.Connections;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.calcite.avatica.ConnectStringParser;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver for {@code jdbc:sieve:} URLs. It takes every property that {@code jdbc:calcite:}
 * takes, and those of {@link SieveConfig}.
 */
public final class Driver extends org.apache.calcite.jdbc.Driver {
  static {
    new Driver().register();
  }

  public Driver() {}

  @Override
  protected String getConnectStringPrefix() {
    return Connections.URL_PREFIX;
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    return acceptsURL(url) ? Connections.open(url, info, config(url, info)) : null;
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    SieveConfig config = config(url, info);
    Map<String, DriverPropertyInfo> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (DriverPropertyInfo stock : super.getPropertyInfo(url, new Properties())) {
      all.put(stock.name, stock);
    }
    for (Setting<?> setting : SieveConfig.ALL) {
      DriverPropertyInfo property = new DriverPropertyInfo(setting.name(), config.text(setting));
      property.description = setting.allowed();
      all.put(property.name, property);
    }
    return all.values().toArray(DriverPropertyInfo[]::new);
  }

  private SieveConfig config(String url, @Nullable Properties info) throws SQLException {
    String suffix = acceptsURL(url) ? url.substring(getConnectStringPrefix().length()) : "";
    return Sieve.config(info == null ? new Properties() : info, ConnectStringParser.parse(suffix));
  }
}
