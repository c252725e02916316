/**
 * Writes a logical tree, with its sub-queries, as the template of one SQL statement. Calls {@code
 * remote.text}, {@code logical} and {@code list}.
 */
@NullMarked
package dev.sieve.remote.sql;

import org.jspecify.annotations.NullMarked;
