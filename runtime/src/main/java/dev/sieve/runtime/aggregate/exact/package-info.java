/**
 * The arithmetic of sums, averages and variances: totals that cannot overflow, and their rounding
 * to a result type. Sieve's grouping and the code that Calcite generates both use it. Calls only
 * {@code dev.sieve.runtime}.
 */
@NullMarked
package dev.sieve.runtime.aggregate.exact;

import org.jspecify.annotations.NullMarked;
