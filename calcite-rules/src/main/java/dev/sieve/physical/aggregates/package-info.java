/** The grouping node, the aggregate functions, and the rules that plan them. */
@NullMarked
package dev.sieve.physical.aggregates;

import org.jspecify.annotations.NullMarked;
