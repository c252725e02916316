/** Tests of GROUP BY and its arithmetic, the set operations and top-N. */
@NullMarked
package dev.sieve.grouping;

import org.jspecify.annotations.NullMarked;
