package dev.sieve.jdbc.connection;

import dev.sieve.jdbc.SievePrepare;
import dev.sieve.jdbc.prepare.SupervisingPrepare;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Handler;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.Driver;
import org.apache.calcite.prepare.CalcitePrepareImpl;

/**
 * The driver of one connection. Calcite asks a driver for a prepare step without naming the
 * connection, so each has its own, which leaves all else to the host's driver.
 */
abstract class ConnectionDriver extends Driver {
  /** The methods that the constructor of Avatica's driver calls can see only captured variables. */
  static ConnectionDriver of(Driver host, ConnectionState state) {
    return new ConnectionDriver() {
      @Override
      Driver host() {
        return host;
      }

      @Override
      public CalcitePrepare createPrepare() {
        CalcitePrepare step = host.createPrepare();
        boolean plain =
            step.getClass() == CalcitePrepareImpl.class || step.getClass() == SievePrepare.class;
        return new SupervisingPrepare(
            plain ? new SievePrepare() : step,
            state.config(),
            state.supervisor(),
            plain ? state.plans() : null);
      }
    };
  }

  abstract Driver host();

  @Override
  protected String getConnectStringPrefix() {
    return Connections.URL_PREFIX;
  }

  @Override
  protected Handler createHandler() {
    return host().handler;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return SieveVersion.over(host().getDriverVersion());
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return host().createMeta(connection);
  }
}
