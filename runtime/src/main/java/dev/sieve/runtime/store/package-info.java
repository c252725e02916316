/**
 * The paged, typed stores in which operators keep rows on the heap. Calls {@code vector} and {@code
 * memory}.
 */
@NullMarked
package dev.sieve.runtime.store;

import org.jspecify.annotations.NullMarked;
