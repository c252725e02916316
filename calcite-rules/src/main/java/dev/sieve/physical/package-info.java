/**
 * Sieve's physical nodes, as EXPLAIN shows them. Each turns itself into an operator of the runtime.
 * Calls {@code rel.codegen} and the runtime, and no rule.
 */
@NullMarked
package dev.sieve.physical;

import org.jspecify.annotations.NullMarked;
