/**
 * The files to which operators write the rows that do not fit in memory. Calls {@code vector},
 * {@code memory} and {@code store}.
 */
@NullMarked
package dev.sieve.runtime.spill;

import org.jspecify.annotations.NullMarked;
