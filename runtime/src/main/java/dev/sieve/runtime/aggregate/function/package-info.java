/**
 * The aggregate functions, one to a file, and the accumulators that they share. Unless a function
 * says otherwise, it skips the rows in which an argument is NULL. Calls {@code aggregate.state},
 * {@code aggregate.exact}, {@code vector} and {@code sort}.
 */
@NullMarked
package dev.sieve.runtime.aggregate.function;

import org.jspecify.annotations.NullMarked;
