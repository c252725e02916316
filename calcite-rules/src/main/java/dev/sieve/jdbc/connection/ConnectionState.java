package dev.sieve.jdbc.connection;

import dev.sieve.SieveConfig;
import dev.sieve.jdbc.SieveConnection;
import dev.sieve.jdbc.prepare.CompiledStatement;
import dev.sieve.jdbc.run.Monitor;
import dev.sieve.jdbc.run.Supervisor;
import dev.sieve.prepare.cache.PlanCache;
import dev.sieve.profile.QueryListener;
import java.util.Properties;

/** What Sieve keeps for a connection. */
record ConnectionState(
    SieveConfig config, Supervisor supervisor, PlanCache<CompiledStatement> plans)
    implements SieveConnection {
  static ConnectionState open(SieveConfig config, Properties properties) {
    Supervisor supervisor = new Supervisor();
    Monitor.watch(supervisor);
    return new ConnectionState(
        config, supervisor, new PlanCache<>(CompiledStatement.class, config, properties));
  }

  void close() {
    plans.close();
    supervisor.endAll();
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
