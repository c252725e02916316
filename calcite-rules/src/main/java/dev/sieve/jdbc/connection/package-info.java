/**
 * The JDBC objects of a Sieve connection, which stand in front of Calcite's. May call the other
 * {@code jdbc} packages.
 */
@NullMarked
package dev.sieve.jdbc.connection;

import org.jspecify.annotations.NullMarked;
