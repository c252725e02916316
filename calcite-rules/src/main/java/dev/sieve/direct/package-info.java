/**
 * Makes the Enumerable plan without Calcite's planner, where that would have nothing to choose.
 * Calls {@code plan}, {@code logical} and {@code physical}.
 */
@NullMarked
package dev.sieve.direct;

import org.jspecify.annotations.NullMarked;
