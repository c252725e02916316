/** The nodes that sort and limit, and the rule that makes them. */
@NullMarked
package dev.sieve.physical.sorts;

import org.jspecify.annotations.NullMarked;
