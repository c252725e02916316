/**
 * Window functions: the partitions, their order, the frames, and the functions over them. Calls
 * {@code sort} for the order of values, {@code hash}, {@code store}, {@code spill} and {@code
 * aggregate}.
 */
@NullMarked
package dev.sieve.runtime.window;

import org.jspecify.annotations.NullMarked;
