/**
 * Runs a hash join: reads its inputs, chooses the one to build, and spills what does not fit. Calls
 * {@code join.probe}, {@code joinfilter}, {@code hash}, {@code spill} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.join;

import org.jspecify.annotations.NullMarked;
