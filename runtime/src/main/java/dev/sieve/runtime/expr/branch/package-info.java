/**
 * CASE, filters and their conjuncts: what evaluates its parts only on some of the rows. Calls
 * {@code expr} and {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.expr.branch;

import org.jspecify.annotations.NullMarked;
