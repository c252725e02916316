package dev.sieve.runtime.window;

import com.google.common.base.Suppliers;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import java.util.function.Supplier;

/**
 * The functions of one window. Its batches have the input's columns, and then one for each
 * function. The rows of a partition come together, in the window's order. It reads nothing until
 * its first batch is asked for.
 *
 * @param columns those that are needed, or that the window reads
 * @param width the number of the input's columns
 * @param nodeId the plan node that the figures count for
 */
public record WindowOperator(
    Operator input,
    SpilledColumns columns,
    int width,
    List<GroupKey> partitionKeys,
    List<SortKey> orderKeys,
    WindowFrame frame,
    List<WindowFunction> functions,
    int nodeId)
    implements Operator {

  @Override
  public Flow open(Context context) {
    WindowRun run = new WindowRun(this, context, 0, !partitionKeys.isEmpty());
    Supplier<BatchStream> rows =
        Suppliers.memoize(
            () -> {
              try (Flow flow = input.open(context.unlimited())) {
                flow.readAhead();
                run.read(flow);
              }
              return run.finish();
            });
    return Flow.of(context, () -> rows.get().next(), run);
  }
}
