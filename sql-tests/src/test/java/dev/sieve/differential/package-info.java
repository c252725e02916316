/**
 * Compares Sieve's answers to random queries with those of a naive evaluator, which shares no code
 * with Calcite or Sieve. Each generated piece of SQL comes with a function that computes its value.
 */
@NullMarked
package dev.sieve.differential;

import org.jspecify.annotations.NullMarked;
