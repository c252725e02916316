/**
 * The faults of Calcite's converter from SQL to a plan: repaired where that can be done, and
 * otherwise refused. Calls {@code logical}.
 */
@NullMarked
package dev.sieve.sql.converter;

import org.jspecify.annotations.NullMarked;
