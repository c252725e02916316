package dev.sieve.remote.run;

import dev.sieve.remote.text.RemoteDialect;
import javax.sql.DataSource;

/**
 * A remote database, as one statement uses it.
 *
 * @param name that of a schema that lies in it, for plans and errors
 * @param exactTimes whether a timestamp that would lose digits as it is read is an error
 */
public record RemoteDatabase(
    String name, DataSource source, RemoteDialect dialect, boolean exactTimes) {}
