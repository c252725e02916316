/**
 * The aggregate functions on batches: what a group keeps for each, how rows and other groups'
 * states add to that, and how it becomes a result. It knows groups only by their ids. Calls {@code
 * vector}, {@code sort} and {@code aggregate.exact}.
 */
@NullMarked
package dev.sieve.runtime.aggregate.state;

import org.jspecify.annotations.NullMarked;
