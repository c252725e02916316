package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import java.util.List;

/**
 * INTERSECT or EXCEPT. It groups the first input by all its columns, and counts each group's rows
 * in each input. It reads one input at a time, and none until its first batch is asked for.
 *
 * @param nodeId the plan node that the figures count for
 */
public record SetOperator(
    List<Operator> inputs, List<GroupKey> columns, Kind kind, boolean all, int nodeId)
    implements Operator {
  /** What the later inputs do to the first. */
  public enum Kind {
    INTERSECT,
    EXCEPT
  }

  @Override
  public Flow open(Context context) {
    SetRun run = new SetRun(this, context.unlimited());
    return Flow.of(context, run.bounded(), run);
  }
}
