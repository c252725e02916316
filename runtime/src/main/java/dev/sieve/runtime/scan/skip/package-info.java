/**
 * Turns a filter's condition into data for the scan beneath it: the values that each column must
 * have. Calls {@code expr}, {@code scan} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.scan.skip;

import org.jspecify.annotations.NullMarked;
