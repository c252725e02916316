package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The aggregate functions of one table, and their states. The functions come in <em>feeds</em>:
 * those of a feed see the same rows, and share what they can, as SUM and AVG of a column do.
 *
 * <p>States leave as the first {@link #width} columns of a batch. Any aggregation of the same feeds
 * can merge such a batch, which is how threads combine, groups roll up, and spilled groups return.
 */
public final class Aggregation {
  private final GroupStates states;
  private final List<Feed> feeds = new ArrayList<>();
  private final LongVector counts = new LongVector();

  private record Feed(
      int rowsWord, List<Accumulator> accumulators, List<Function<Batch, Column>> results) {}

  /** Creates the states, for the one group of an aggregate without keys if {@code single}. */
  public Aggregation(List<List<Measure>> measuresByFeed, boolean single) {
    this.states = new GroupStates(single);
    for (List<Measure> measures : measuresByFeed) {
      boolean counted =
          measures.stream()
              .anyMatch(
                  measure -> !(measure instanceof Measure.Arithmetic sum) || sum.needsCount());
      Feed feed =
          new Feed(
              counted ? states.newWords(1) : Accumulator.UNCOUNTED,
              new ArrayList<>(),
              new ArrayList<>());
      Map<Measure.Operand, SumAccumulator> sums = new HashMap<>();
      for (Measure measure : measures) {
        feed.results().add(prepare(measure, measures, feed, sums));
      }
      feeds.add(feed);
    }
  }

  public int width() {
    return states.width();
  }

  /** The heap that the states take once there are this many groups. */
  public long bytes(int groups) {
    return states.bytes(groups);
  }

  public void grow(int groups) {
    states.grow(groups);
  }

  public void clear() {
    states.clear();
  }

  /** Adds rows to the groups whose ids are at their positions. */
  public void add(int feed, Batch rows, int[] ids) {
    int rowsWord = feeds.get(feed).rowsWord();
    if (rowsWord != Accumulator.UNCOUNTED) {
      states.count(rowsWord, ids, rows.size());
    }
    for (Accumulator accumulator : feeds.get(feed).accumulators()) {
      accumulator.add(rows, ids);
    }
  }

  /** Adds one feed's part of other groups' states. */
  public void merge(int feed, Batch others, int[] ids) {
    int rowsWord = feeds.get(feed).rowsWord();
    if (rowsWord != Accumulator.UNCOUNTED) {
      counts.read(others, rowsWord);
      states.count(rowsWord, ids, counts.values(), others.size());
    }
    for (Accumulator accumulator : feeds.get(feed).accumulators()) {
      accumulator.merge(others, ids);
    }
  }

  /** Writes the states of consecutive groups as the first columns. */
  public void copy(int from, int count, Column[] into) {
    states.copy(from, count, into);
  }

  /** A function's results for a whole batch that {@link #copy} made. */
  public Column result(int feed, int measure, Batch groups) {
    return feeds.get(feed).results().get(measure).apply(groups);
  }

  private Function<Batch, Column> prepare(
      Measure measure, List<Measure> all, Feed feed, Map<Measure.Operand, SumAccumulator> sums) {
    int rowsWord = feed.rowsWord();
    if (measure instanceof Measure.Arithmetic arithmetic) {
      SumAccumulator sum =
          sums.computeIfAbsent(
              arithmetic.operand(), operand -> added(feed, sum(operand, all, rowsWord)));
      return groups -> sum.result(arithmetic, groups);
    } else if (measure instanceof Measure.Extreme extreme) {
      return added(feed, new Extremes(extreme, states, rowsWord))::result;
    } else if (measure instanceof Measure.SingleValue single) {
      return added(feed, new SingleValues(single.column(), states, rowsWord))::result;
    }
    List<Integer> columns = ((Measure.Count) measure).columns();
    return columns.isEmpty()
        ? groups -> groups.column(rowsWord)
        : added(feed, new ValueCounter(columns, states, rowsWord))::result;
  }

  private SumAccumulator sum(Measure.Operand operand, List<Measure> all, int rowsWord) {
    List<Measure.Arithmetic> users =
        all.stream()
            .filter(Measure.Arithmetic.class::isInstance)
            .map(Measure.Arithmetic.class::cast)
            .filter(user -> user.operand().equals(operand))
            .toList();
    boolean quadratic = users.stream().anyMatch(user -> user.formula().isQuadratic());
    int counter =
        users.stream().anyMatch(Measure.Arithmetic::needsCount) ? rowsWord : Accumulator.UNCOUNTED;
    return operand.type().kind().isApproximate()
        ? new FloatSums(operand.column(), quadratic, states, counter)
        : new ExactSums(operand, quadratic, states, counter);
  }

  private static <A extends Accumulator> A added(Feed feed, A accumulator) {
    feed.accumulators().add(accumulator);
    return accumulator;
  }
}
