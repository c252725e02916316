/** The loop of a recursive query. Calls {@code scalar}. */
@NullMarked
package dev.sieve.runtime.recursion;

import org.jspecify.annotations.NullMarked;
