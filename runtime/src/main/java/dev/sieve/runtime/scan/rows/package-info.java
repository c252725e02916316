/**
 * Turns the rows of an {@code Enumerable} into batches, and batches into rows. Calls {@code scan},
 * {@code expr} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.scan.rows;

import org.jspecify.annotations.NullMarked;
