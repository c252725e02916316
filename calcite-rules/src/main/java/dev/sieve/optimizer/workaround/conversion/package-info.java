/**
 * The faults that Calcite's converter leaves in a finished plan: repaired where that can be done,
 * and otherwise refused. Calls {@code logical}.
 */
@NullMarked
package dev.sieve.optimizer.workaround.conversion;

import org.jspecify.annotations.NullMarked;
