/**
 * Finds a row's partners by the order of values: for the inequalities and the ORs of a join's
 * condition, and for ASOF. Calls {@code sort}, {@code hash}, {@code expr} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.range;

import org.jspecify.annotations.NullMarked;
