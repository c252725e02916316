package dev.sieve.runtime.join;

import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.spill.SpilledColumns;
import java.util.List;

/**
 * One input of a join.
 *
 * @param width how many of the operator's columns belong to the join's output; computed keys follow
 * @param used the columns that the keys, the residual or the join's consumer read
 * @param expectedRows the number of rows by statistics, or zero if they do not tell
 * @param headStart if the plan takes this input for the smaller, how many rows it may give before
 *     the join doubts that. Else zero
 * @param filters take the other input's keys to this one's scans
 */
public record JoinInput(
    Operator operator,
    int width,
    SpilledColumns used,
    int expectedRows,
    int headStart,
    InputTraits traits,
    List<Channel> filters) {
  /**
   * The way to the scans for a filter on some of the join's keys.
   *
   * @param keys their places among the join's keys: one, or all
   * @param describable whether a remote database can be told their values
   */
  public record Channel(FilterChannel channel, List<Integer> keys, boolean describable) {}

  /** The same columns, from an operator of which nothing more is known. */
  JoinInput from(Operator other) {
    return new JoinInput(other, width, used, 0, 0, InputTraits.PLAIN, List.of());
  }

  /** Whether a filter would spare it more than the join's lookups. */
  boolean gainsFromFilters() {
    return filters.stream().anyMatch(filter -> filter.channel().sparesWork());
  }
}
