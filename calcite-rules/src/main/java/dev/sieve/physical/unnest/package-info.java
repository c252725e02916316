/** The nodes of an UNNEST of each row's collection, and the rule that makes them. */
@NullMarked
package dev.sieve.physical.unnest;

import org.jspecify.annotations.NullMarked;
