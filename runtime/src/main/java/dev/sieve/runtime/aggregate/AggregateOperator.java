package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups its input, in one pass for any number of grouping sets. It reads nothing until its first
 * batch is asked for. Each row has the keys, and then the outputs.
 *
 * @param inputs read one after another, as for UNION
 * @param sets no two alike, and each before those whose keys it has too
 * @param nodeId the plan node that the figures count for
 */
public record AggregateOperator(
    List<Operator> inputs,
    List<GroupKey> keys,
    List<GroupingSet> sets,
    List<Feed> feeds,
    List<Output> outputs,
    int nodeId)
    implements Operator {
  /**
   * Some of the keys, in their order.
   *
   * @param finer the set whose groups roll up to this one's, or -1 if it reads the input
   */
  public record GroupingSet(List<GroupKey> keys, int finer) {}

  /** A column of the result. */
  public sealed interface Output {}

  /** The results of one of a feed's measures. */
  public record Result(int feed, int measure) implements Output {}

  /** A value that depends only on the grouping set, as that of GROUPING does. */
  public record PerSet(List<@Nullable Object> values) implements Output {}

  @Override
  public Flow open(Context context) {
    AggregateRun run = new AggregateRun(this, context.unlimited());
    return Flow.of(context, run.bounded(), run);
  }
}
