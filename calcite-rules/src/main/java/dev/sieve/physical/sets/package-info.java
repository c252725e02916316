/** The nodes of UNION, INTERSECT and EXCEPT, and the rule that makes them. */
@NullMarked
package dev.sieve.physical.sets;

import org.jspecify.annotations.NullMarked;
