package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The mergeable functions of one table, and their states. The functions come in <em>feeds</em>:
 * those of a feed see the same rows, and share what they can, as SUM and AVG of a column do.
 *
 * <p>Any aggregation of the same feeds can merge these states, which is how threads combine, groups
 * roll up, spilled groups return and frames are put together. They leave as the first {@link
 * #width} columns of a batch.
 */
public final class Aggregation {
  private final GroupStates states;
  private final List<Accumulators> feeds = new ArrayList<>();
  private final List<List<Function<Batch, Column>>> results = new ArrayList<>();

  /** Creates the states, for the one group of an aggregate without keys if {@code single}. */
  public Aggregation(List<List<AggregateFunction.Mergeable>> functionsByFeed, boolean single) {
    this.states = new GroupStates(single);
    for (List<AggregateFunction.Mergeable> functions : functionsByFeed) {
      Accumulators feed = new Accumulators(states);
      feeds.add(feed);
      results.add(functions.stream().map(function -> function.prepare(feed)).toList());
    }
  }

  /** The states of one function, which is then function 0 of feed 0. */
  public static Aggregation of(AggregateFunction.Mergeable function) {
    return new Aggregation(List.of(List.of(function)), false);
  }

  public GroupStates states() {
    return states;
  }

  public int width() {
    return states.width();
  }

  /** See {@link Accumulator#add}. */
  public void add(int feed, Batch rows, int[] ids, long first) {
    feeds.get(feed).add(rows, ids, first);
  }

  /** Merges one feed's part of some states. See {@link Accumulator#merge}. */
  public void merge(int feed, GroupStates source, int[] from, int[] into, int count) {
    feeds.get(feed).merge(source, from, into, count);
  }

  /** Merges the states of all feeds. */
  public void merge(GroupStates source, int[] from, int[] into, int count) {
    for (Accumulators feed : feeds) {
      feed.merge(source, from, into, count);
    }
  }

  /** A function's results for a whole batch that {@link GroupStates#copy} made. */
  public Column result(int feed, int function, Batch groups) {
    return results.get(feed).get(function).apply(groups);
  }

  /** The results of the only function, for some of its states. */
  public Column results(int[] ids, int count) {
    Column[] columns = new Column[width()];
    states.copy(ids, count, columns);
    return result(0, 0, new Batch(columns, count));
  }
}
