/**
 * Brings Sieve's phases into the preparing of a statement, and answers EXPLAIN ANALYZE. May call
 * {@code jdbc.run} and the planning packages.
 */
@NullMarked
package dev.sieve.jdbc.prepare;

import org.jspecify.annotations.NullMarked;
