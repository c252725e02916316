/**
 * Tells which sub-queries a database should get as joins, and makes those. Calls {@code remote.sql}
 * and {@code logical}.
 */
@NullMarked
package dev.sieve.remote.subquery;

import org.jspecify.annotations.NullMarked;
