/**
 * How statements name and type the aggregate functions that Calcite lacks or gets wrong. Calls
 * {@code physical.aggregates}.
 */
@NullMarked
package dev.sieve.sql.aggregates;

import org.jspecify.annotations.NullMarked;
