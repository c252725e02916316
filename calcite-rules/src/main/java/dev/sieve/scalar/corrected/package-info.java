/**
 * Replaces the calls whose generated code is wrong in Calcite. A plan keeps the standard operators,
 * for rules, adapters and databases to see, until it is compiled or a constant is folded. Calls
 * only {@code scalar} and the runtime.
 */
@NullMarked
package dev.sieve.scalar.corrected;

import org.jspecify.annotations.NullMarked;
