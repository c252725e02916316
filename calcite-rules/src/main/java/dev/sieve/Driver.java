package dev.sieve;

import dev.sieve.jdbc.SievePrepare;
import org.apache.calcite.jdbc.CalcitePrepare;

/** The JDBC driver for {@code jdbc:sieve:} URLs. */
public final class Driver extends org.apache.calcite.jdbc.Driver {
  static {
    new Driver().register();
  }

  public Driver() {}

  @Override
  protected String getConnectStringPrefix() {
    return "jdbc:sieve:";
  }

  @Override
  public CalcitePrepare createPrepare() {
    return new SievePrepare();
  }
}
