package dev.sieve.jdbc;

import dev.sieve.SieveConfig;
import dev.sieve.profile.QueryListener;
import org.apiguardian.api.API;

/**
 * Sieve's side of a connection: {@code connection.unwrap(SieveConnection.class)}. It may be used
 * from any thread.
 */
@API(status = API.Status.STABLE)
public interface SieveConnection {
  /** The settings, which were fixed when the connection was opened. */
  SieveConfig config();

  /** Has a listener told about every execution that starts from now on. */
  void addListener(QueryListener listener);

  void removeListener(QueryListener listener);
}
