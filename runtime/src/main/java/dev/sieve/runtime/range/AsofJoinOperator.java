package dev.sieve.runtime.range;

import dev.sieve.runtime.Resources;
import dev.sieve.runtime.memory.Claim;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.NodeStats;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.Sorter;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import java.util.List;

/**
 * Pairs each left row with the nearest right row of its key. Of equally near ones, the first
 * counts. The right rows are indexed and the left ones stream past, or if those do not fit, both
 * are sorted and merged.
 *
 * @param outer whether a left row without a match is output too
 * @param nodeId the plan node that the figures count for
 */
public record AsofJoinOperator(
    Input left,
    Input right,
    List<Search.Equality> keys,
    Search.Inequality match,
    boolean outer,
    int nodeId)
    implements Operator {
  /**
   * One of the two inputs.
   *
   * @param used the columns that the join or its consumer reads
   * @param order by the keys, and then so that a row's matches come before it
   */
  public record Input(Operator operator, int width, SpilledColumns used, List<SortKey> order) {}

  @Override
  public Flow open(Context context) {
    Resources held = new Resources();
    try {
      NodeStats stats = context.execution().stats(nodeId);
      Sorter rows = sorter(right, context, held);
      if (rows.isInMemory()) {
        AsofIndex index = new AsofIndex(this, context);
        held.add(index);
        if (index.fill(rows.rows(), Claim.TRY)) {
          rows.keepOnlyOrder();
          stats.add(NodeStats.Counter.BUILD_ROWS, rows.rows().size());
          stats.add(NodeStats.Counter.BUILD_BYTES, rows.rows().bytes() + index.bytes());
          return left.operator
              .open(context)
              .then(Stage.of(index::newProbe))
              .bounded()
              .holding(held);
        }
        index.close();
      }
      stats.record(NodeStats.Choice.LAYOUT, "spilled");
      AsofMerge merge =
          new AsofMerge(this, rows.finish(), sorter(left, context, held).finish(), context);
      held.add(merge);
      return Flow.of(context, merge.bounded(), held);
    } catch (RuntimeException | Error e) {
      Resources.closeAfter(e, held);
      throw e;
    }
  }

  private Sorter sorter(Input input, Context context, Resources held) {
    Execution execution = context.execution();
    Sorter sorter = new Sorter(input.order, input.used, execution, execution.stats(nodeId));
    held.add(sorter);
    try (Flow flow = input.operator.open(context.unlimited())) {
      flow.readAhead();
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        sorter.add(batch);
      }
    }
    return sorter;
  }
}
