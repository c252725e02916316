/**
 * The batch: columns that are read lazily, a selection of their rows, the primitive keys read from
 * them, and three-valued results. Rows and Arrow vectors both become batches. Calls only {@code
 * dev.sieve.runtime}.
 */
@NullMarked
package dev.sieve.runtime.vector;

import org.jspecify.annotations.NullMarked;
