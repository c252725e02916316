/**
 * Turns the keys of a join's build into filters for the scans of its other input: a range, an exact
 * bitmap or a Bloom filter. Calls {@code hash}, {@code set} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.joinfilter;

import org.jspecify.annotations.NullMarked;
