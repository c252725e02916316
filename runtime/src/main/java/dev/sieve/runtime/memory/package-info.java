/**
 * The memory budget, the paged stores in which operators keep rows, and the files to which they
 * spill. Calls {@code vector}.
 */
@NullMarked
package dev.sieve.runtime.memory;

import org.jspecify.annotations.NullMarked;
