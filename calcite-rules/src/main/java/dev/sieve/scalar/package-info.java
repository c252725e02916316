/** What can be said of a scalar expression without its plan. Calls only Calcite. */
@NullMarked
package dev.sieve.scalar;

import org.jspecify.annotations.NullMarked;
