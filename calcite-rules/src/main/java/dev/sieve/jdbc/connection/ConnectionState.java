package dev.sieve.jdbc.connection;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.jdbc.run.Supervisor;
import dev.sieve.profile.QueryListener;

/** What Sieve keeps for a connection. */
record ConnectionState(SieveConfig config, Supervisor supervisor) implements SieveConnection {
  ConnectionState(SieveConfig config) {
    this(config, new Supervisor());
  }

  @Override
  public void addListener(QueryListener listener) {
    supervisor.addListener(listener);
  }

  @Override
  public void removeListener(QueryListener listener) {
    supervisor.removeListener(listener);
  }
}
