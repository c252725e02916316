/**
 * Window functions. A {@link dev.sieve.runtime.window.WindowOperator} puts its rows in order, in
 * memory or on disk, and each function then computes a batch of positions at a time. Calls {@code
 * sort}, {@code hash}, {@code aggregate} for the functions of a frame, and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.window;

import org.jspecify.annotations.NullMarked;
