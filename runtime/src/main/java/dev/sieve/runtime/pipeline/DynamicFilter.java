package dev.sieve.runtime.pipeline;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an operator has learnt, while running, about the rows that it has use for: a join's build
 * keys, or a top-N's bound. It may let other rows through, and may grow stricter, but never drops a
 * row that is wanted. Threads share it.
 */
public interface DynamicFilter {
  /**
   * Drops rows from one stream.
   *
   * @param columns where the batches have the filter's keys
   * @param mayPause whether it may let all rows through while it drops few. If not, it drops every
   *     row that one of its steps has ever dropped
   */
  Stage.Step newStep(List<Integer> columns, boolean mayPause);

  /** Whether no row is wanted, so that a scan need not open. */
  default boolean rejectsAll() {
    return false;
  }

  /** For a filter on one key, a cheap test of a value as a table holds it. */
  default @Nullable Predicate<@Nullable Object> valueTest() {
    return null;
  }

  /**
   * For a filter on one key, the values that are wanted now, by which a scan skips parts of its
   * table. It is asked for each batch, and is the same object for as long as they are the same.
   * More than {@code maxKeys} are not worth listing.
   */
  default ValueSet wanted(long maxKeys) {
    return ValueSet.ALL;
  }

  /** For a filter on one key, what another system can be told, with at most so many values. */
  default @Nullable Summary summary(int maxValues) {
    return null;
  }

  /**
   * The wanted values of one key, boxed as Calcite's operators have them.
   *
   * @param values all of them but NULL, or null if they are too many
   * @param range around all of them but NULL, or null if the type has no order that all systems
   *     share
   * @param nulls whether NULL is wanted
   */
  record Summary(@Nullable List<Object> values, @Nullable Bounds range, boolean nulls) {}

  /** The least and the greatest value. */
  record Bounds(Object min, Object max) {}
}
