/**
 * Makes the Enumerable plan without Calcite's planner, where that would have nothing to choose, or
 * has failed. Calls {@code plan}, {@code logical}, {@code recursion} and {@code physical}.
 */
@NullMarked
package dev.sieve.prepare.direct;

import org.jspecify.annotations.NullMarked;
