/**
 * Joins outer rows to a tree that uses them. {@code DependentJoin} takes the first exact route of
 * three: {@code PullUp}, {@code DomainPushDown}, or a {@code PerRowJoin}. Calls {@code logical}.
 */
@NullMarked
package dev.sieve.optimizer.unnest.decorrelate;

import org.jspecify.annotations.NullMarked;
