/**
 * Orders the joins of a logical plan, and runs Calcite's planner without its search. Calls {@code
 * logical}, {@code stats}, {@code direct} and {@code plan}.
 */
@NullMarked
package dev.sieve.optimizer.joinorder;

import org.jspecify.annotations.NullMarked;
