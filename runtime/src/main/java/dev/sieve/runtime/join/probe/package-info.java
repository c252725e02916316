/**
 * Matches rows in memory: the builds of a join, and a probe for each type of join. Calls {@code
 * hash}, {@code expr}, {@code store} and {@code pipeline}.
 */
@NullMarked
package dev.sieve.runtime.join.probe;

import org.jspecify.annotations.NullMarked;
