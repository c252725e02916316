package dev.sieve;

import dev.sieve.jdbc.connection.Connections;
import dev.sieve.jdbc.connection.SieveVersion;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.avatica.ConnectStringParser;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver for {@code jdbc:sieve:} URLs. It takes every property that {@code jdbc:calcite:}
 * takes, and those of {@link SieveConfig}.
 *
 * <p>A host that extends Calcite's driver extends this one instead. Its URL prefix, its handler,
 * its metadata and its prepare step all stay in force.
 */
@API(status = API.Status.STABLE)
public class Driver extends org.apache.calcite.jdbc.Driver {
  static {
    new Driver().register();
  }

  public Driver() {}

  protected Driver(@Nullable Supplier<CalcitePrepare> prepareFactory) {
    super(prepareFactory);
  }

  @Override
  public Driver withPrepareFactory(Supplier<CalcitePrepare> prepareFactory) {
    return new Driver(Objects.requireNonNull(prepareFactory, "prepareFactory"));
  }

  @Override
  protected String getConnectStringPrefix() {
    return Connections.URL_PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return SieveVersion.over(super.createDriverVersion());
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Sieve.checkCalcite();
    SieveConfig config = config(url, info);
    Properties all =
        ConnectStringParser.parse(url.substring(getConnectStringPrefix().length()), info);
    return Connections.open(this, factory, url, all, config);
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
