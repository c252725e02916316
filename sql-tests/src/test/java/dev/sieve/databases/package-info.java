/**
 * Sieve on real databases. Those that need a server take part only under {@code
 * sql-tests/databases/check}, which starts them.
 */
@NullMarked
package dev.sieve.databases;

import org.jspecify.annotations.NullMarked;
