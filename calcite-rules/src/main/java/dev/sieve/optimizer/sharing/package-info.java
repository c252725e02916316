/**
 * Finds the parts of a plan that repeat, and decides which of them run once. Calls {@code
 * pushdown}, {@code joinorder} and {@code stats} to weigh the choices.
 */
@NullMarked
package dev.sieve.optimizer.sharing;

import org.jspecify.annotations.NullMarked;
