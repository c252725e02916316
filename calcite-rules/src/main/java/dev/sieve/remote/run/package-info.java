/**
 * Runs remote statements: fits them to a database's limits, sends them through JDBC, and reads
 * their rows. Calls {@code remote.text} and the runtime.
 */
@NullMarked
package dev.sieve.remote.run;

import org.jspecify.annotations.NullMarked;
