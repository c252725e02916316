package dev.sieve.remote.run;

import dev.sieve.remote.text.RemoteDialect;
import javax.sql.DataSource;

/**
 * A remote database, as one statement uses it.
 *
 * @param name that of a schema that lies in it, for plans and errors
 */
public record RemoteDatabase(String name, DataSource source, RemoteDialect dialect) {}
