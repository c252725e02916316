/**
 * Hash tables from keys to dense ids, for joins, groupings and set operations, and the splitting of
 * batches by key. Calls {@code hash.key}, {@code set}, {@code store} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.hash;

import org.jspecify.annotations.NullMarked;
