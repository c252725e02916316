package dev.sieve.runtime.window;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import dev.sieve.runtime.aggregate.GroupKey;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.scan.ConditionUser;
import dev.sieve.runtime.scan.ScanCondition;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import java.util.function.Supplier;

/**
 * The functions that share their partitions and their order. Its batches have the input's columns,
 * and then one for each function. It reads nothing until its first batch is asked for.
 *
 * @param columns those that are needed, or that the window reads, but for the constants
 * @param constants the columns that the window reads and that have one value
 * @param width the number of the input's columns
 * @param partitionOrder an order of the partition keys, for when they are not hashed
 * @param conditions what the filters above ask of the output
 * @param nodeId the plan node that the figures count for
 */
public record WindowOperator(
    Operator input,
    SpilledColumns columns,
    List<Integer> constants,
    int width,
    List<GroupKey> partitionKeys,
    List<SortKey> partitionOrder,
    List<SortKey> orderKeys,
    List<WindowFunction> functions,
    List<ScanCondition> conditions,
    int nodeId)
    implements Operator, ConditionUser {
  @Override
  public Flow open(Context context) {
    WindowRun run = new WindowRun(this, context);
    Supplier<BatchStream> rows =
        Suppliers.memoize(
            () -> {
              try (Flow flow = input.open(context.unlimited())) {
                flow.readAhead();
                run.read(flow);
              }
              return run.finish().bounded();
            });
    return Flow.of(context, () -> rows.get().next(), run);
  }

  @Override
  public Operator with(ScanCondition condition) {
    return new WindowOperator(
        input,
        columns,
        constants,
        width,
        partitionKeys,
        partitionOrder,
        orderKeys,
        functions,
        ImmutableList.<ScanCondition>builder().addAll(conditions).add(condition).build(),
        nodeId);
  }
}
