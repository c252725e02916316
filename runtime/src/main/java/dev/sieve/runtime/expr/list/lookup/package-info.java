/**
 * Sets of values, each with the way to read a column as its keys. Calls {@code set} and {@code
 * vector}, and leaves NULL to its caller.
 */
@NullMarked
package dev.sieve.runtime.expr.list.lookup;

import org.jspecify.annotations.NullMarked;
