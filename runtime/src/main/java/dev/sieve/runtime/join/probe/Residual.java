package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.range.Search;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a join's condition that the keys do not cover.
 *
 * @param condition over batches of pairs, which have the left row's fields and then the right row's
 * @param leftWidth where the right row's fields start
 * @param fields those that the condition reads, in ascending order
 * @param search how an index finds the pairs that may pass, if one can
 */
public record Residual(
    Condition condition, int leftWidth, List<Integer> fields, @Nullable Search search) {
  /** A residual that every pair with equal keys is tested against. */
  public Residual(Condition condition, int leftWidth, List<Integer> fields) {
    this(condition, leftWidth, fields, null);
  }
}
