/**
 * Grouping and the set operations: tables of groups, which threads fill apart and which spill.
 * Calls {@code hash}, {@code pipeline} and {@code spill}, and {@code aggregate.state} for what each
 * group keeps.
 */
@NullMarked
package dev.sieve.runtime.aggregate;

import org.jspecify.annotations.NullMarked;
