/**
 * Evaluates what depends on one dictionary-encoded column once for each entry. Calls {@code expr}
 * and {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.expr.dictionary;

import org.jspecify.annotations.NullMarked;
