/**
 * The order of values, and the first rows in an order. Calls {@code vector}, {@code pipeline} and
 * {@code spill}.
 */
@NullMarked
package dev.sieve.runtime.sort;

import org.jspecify.annotations.NullMarked;
