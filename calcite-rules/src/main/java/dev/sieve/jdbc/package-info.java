/**
 * Sieve's connections: hooks Sieve into the preparing of a statement, supervises each execution,
 * and answers EXPLAIN ANALYZE. Calls {@code sql}, {@code rule}, {@code rel}, {@code profile} and
 * the runtime.
 */
@NullMarked
package dev.sieve.jdbc;

import org.jspecify.annotations.NullMarked;
