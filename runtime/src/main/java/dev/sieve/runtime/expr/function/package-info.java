/**
 * Functions that are NULL if an operand is: arithmetic, casts and functions of text, as loops over
 * a batch. Calls {@code expr} and {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.expr.function;

import org.jspecify.annotations.NullMarked;
