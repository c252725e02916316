/**
 * Moves batches from a source through stages to a sink, on one thread or several, and holds what
 * the operators of one execution share. Calls {@code vector}, {@code memory}, {@code store} and
 * {@code spill}.
 */
@NullMarked
package dev.sieve.runtime.pipeline;

import org.jspecify.annotations.NullMarked;
