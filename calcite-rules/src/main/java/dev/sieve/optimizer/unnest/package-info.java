/**
 * Turns every sub-query and LATERAL into joins, in place of Calcite's expansion and decorrelation.
 * {@code Unnester} walks the plan, innermost sub-query first, and {@code Expansion} hands each
 * sub-query of a node to {@code decorrelate}. Calls that package, {@code workaround}, {@code
 * remote}, {@code logical} and {@code plan}.
 */
@NullMarked
package dev.sieve.optimizer.unnest;

import org.jspecify.annotations.NullMarked;
