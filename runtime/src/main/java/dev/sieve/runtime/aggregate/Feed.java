package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.aggregate.state.AggregateFunction;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Calls that see the same rows.
 *
 * @param filter the column that must be TRUE, or -1
 * @param distinct the arguments, if a table of their values hands each on once for a group
 */
public record Feed(int filter, List<GroupKey> distinct, List<Measure> measures) {
  boolean isDistinct() {
    return !distinct.isEmpty();
  }

  public boolean isSequential() {
    return measures.stream().anyMatch(Measure::isSequential);
  }

  List<AggregateFunction.Mergeable> mergeable() {
    return measures.stream()
        .filter(measure -> !measure.isSequential())
        .map(measure -> (AggregateFunction.Mergeable) measure.function())
        .toList();
  }

  /** What the table of distinct values works out for each. */
  List<AggregateFunction.Mergeable> perValue() {
    return mergeable().stream().flatMap(function -> function.perValue().stream()).toList();
  }

  /** The columns of the input that it reads. */
  IntStream columns() {
    return IntStream.concat(
        filter < 0 ? IntStream.empty() : IntStream.of(filter),
        measures.stream().flatMapToInt(Measure::columns));
  }
}
