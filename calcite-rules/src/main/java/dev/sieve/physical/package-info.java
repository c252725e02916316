/**
 * Sieve's physical nodes, as EXPLAIN shows them. Each turns itself into an operator of the runtime.
 * Calls {@code codegen}, {@code list}, {@code aggregate} and {@code stats}, and no rule.
 */
@NullMarked
package dev.sieve.physical;

import org.jspecify.annotations.NullMarked;
