/**
 * The memory budget of each query, within the one that all queries share, and the sizes of boxed
 * values. Calls no other package.
 */
@NullMarked
package dev.sieve.runtime.memory;

import org.jspecify.annotations.NullMarked;
