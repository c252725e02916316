/**
 * Writes a logical tree, with its sub-queries, as the template of one SQL statement. Calls {@code
 * remote.text}, {@code remote.product}, {@code remote.catalog}, {@code logical} and {@code scalar}.
 */
@NullMarked
package dev.sieve.remote.sql;

import org.jspecify.annotations.NullMarked;
