/** The answers and the plans of sub-queries, where the random queries do not reach. */
@NullMarked
package dev.sieve.subquery;

import org.jspecify.annotations.NullMarked;
