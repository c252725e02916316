/**
 * Immutable sets that test a batch of keys in one call: one file per representation, and the
 * function that chooses among them. Calls {@code vector}, and knows nothing about NULL.
 */
@NullMarked
package dev.sieve.runtime.set;

import org.jspecify.annotations.NullMarked;
