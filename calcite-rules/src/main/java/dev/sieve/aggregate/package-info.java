/**
 * Sums, averages and variances that cannot overflow on the way, as functions that Calcite's own
 * aggregate and window can run. Calls {@code plan} and the runtime's {@code aggregate.exact}.
 */
@NullMarked
package dev.sieve.aggregate;

import org.jspecify.annotations.NullMarked;
