/** The join nodes, their keys and build sides, and the rule that makes them. */
@NullMarked
package dev.sieve.physical.joins;

import org.jspecify.annotations.NullMarked;
