/**
 * Orders the joins of a logical plan, and runs Calcite's planner without its search. {@code
 * JoinGraph} is what is joined, {@code JoinSizes} the estimates, {@code JoinCosts} the costs and
 * {@code JoinSearch} the search. Calls {@code plan}, {@code logical}, {@code stats}, {@code direct}
 * and {@code physical.rule}.
 */
@NullMarked
package dev.sieve.joinorder;

import org.jspecify.annotations.NullMarked;
