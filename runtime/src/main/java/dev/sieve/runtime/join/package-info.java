/**
 * The hash join: its tables, its prefilter and its probes. Calls {@code dev.sieve.runtime}, {@code
 * batch} and {@code flow}.
 */
@NullMarked
package dev.sieve.runtime.join;

import org.jspecify.annotations.NullMarked;
