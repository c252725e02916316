/**
 * The batch: columns that are read lazily, a selection of their rows, the typed vectors into which
 * they are read, and three-valued results. Calls only {@code dev.sieve.runtime}.
 */
@NullMarked
package dev.sieve.runtime.vector;

import org.jspecify.annotations.NullMarked;
