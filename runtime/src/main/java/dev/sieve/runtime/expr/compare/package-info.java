/**
 * Simple predicates over whole columns, of rows or of Arrow data: comparisons, ranges, NULL tests
 * and boolean columns. Each gives the answer of Calcite's generated code. Calls {@code batch} and
 * {@code flow}.
 */
@NullMarked
package dev.sieve.runtime.expr.compare;

import org.jspecify.annotations.NullMarked;
