/**
 * Predicates over whole columns: comparisons, ranges, NULL tests and LIKE. Each gives the answer of
 * Calcite's generated code. Calls {@code expr}, {@code pipeline} and {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.expr.compare;

import org.jspecify.annotations.NullMarked;
