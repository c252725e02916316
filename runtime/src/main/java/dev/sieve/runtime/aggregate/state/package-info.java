/**
 * What an aggregate function is to the groupings and the windows that run it, and where its states
 * are kept. It knows groups only by their ids. Calls {@code vector}, {@code pipeline} and {@code
 * aggregate.exact}.
 */
@NullMarked
package dev.sieve.runtime.aggregate.state;

import org.jspecify.annotations.NullMarked;
