/**
 * Turns the sub-queries of a statement that has an IN or EXISTS sub-query into joins, in place of
 * Calcite's sub-query expansion and decorrelation.
 *
 * <p>{@code Bindings} first checks what each correlation variable refers to. {@code Rewriter} walks
 * the tree, innermost sub-query first. {@code Expansion} makes each sub-query a {@code
 * DependentJoin}, which takes the first exact route of three: {@code PullUp}, {@code
 * DomainPushDown}, or a {@code PerRowJoin}. The joins are nodes of this package, so that no stock
 * rule can change them.
 *
 * <p>Calls {@code rel}, {@code rule} and {@code SieveConfig}.
 */
@NullMarked
package dev.sieve.unnest;

import org.jspecify.annotations.NullMarked;
