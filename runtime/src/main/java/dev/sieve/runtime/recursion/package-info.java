/** Recursive unions. Calls {@code pipeline} and {@code hash}, and keeps its rows as they do. */
@NullMarked
package dev.sieve.runtime.recursion;

import org.jspecify.annotations.NullMarked;
