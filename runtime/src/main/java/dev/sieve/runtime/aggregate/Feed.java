package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.aggregate.state.Measure;
import java.util.List;

/**
 * Aggregate functions that see the same rows.
 *
 * @param filter the column that must be TRUE, or -1
 * @param distinct the arguments, if each of their values counts once in a group. The measures then
 *     name them by their places in this list
 */
public record Feed(int filter, List<GroupKey> distinct, List<Measure> measures) {
  boolean isDistinct() {
    return !distinct.isEmpty();
  }
}
