/**
 * The SQL benchmark: the same queries, over JDBC, on stock Calcite, on DuckDB and on Sieve. Calls
 * Sieve only as a user would.
 */
@NullMarked
package dev.sieve.bench.sql;

import org.jspecify.annotations.NullMarked;
