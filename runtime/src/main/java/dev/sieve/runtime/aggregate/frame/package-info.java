/**
 * Runs the aggregate functions over the frames of a window. It knows rows only by their positions
 * in the window's order, and nothing of partitions, so that one batch serves many small ones. Calls
 * {@code aggregate} and {@code aggregate.state}.
 */
@NullMarked
package dev.sieve.runtime.aggregate.frame;

import org.jspecify.annotations.NullMarked;
