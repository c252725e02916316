/**
 * Runs WITH RECURSIVE in place of Calcite's operator. Calls {@code logical}, {@code plan} and the
 * runtime.
 */
@NullMarked
package dev.sieve.physical.recursion;

import org.jspecify.annotations.NullMarked;
