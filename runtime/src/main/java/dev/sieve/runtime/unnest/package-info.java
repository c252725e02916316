/** UNNEST of each row's collection, on batches. Calls {@code pipeline} and {@code vector}. */
@NullMarked
package dev.sieve.runtime.unnest;

import org.jspecify.annotations.NullMarked;
