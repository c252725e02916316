package dev.sieve.runtime.sort;

import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * ORDER BY, which under a LIMIT keeps only the rows that can still be among the first. Equal rows
 * stay in the input's order, as in Calcite's sort. It reads nothing until its first batch is asked
 * for.
 *
 * @param columns those that are needed or sorted by, and the names of all
 * @param channel tells the scan which values of the first key are still wanted
 * @param nodeId the plan node that the figures count for
 */
public record SortOperator(
    Operator input,
    List<SortKey> keys,
    SpilledColumns columns,
    ToLongFunction<Context> offset,
    ToLongFunction<Context> fetch,
    FilterChannel channel,
    int nodeId)
    implements Operator {
  @Override
  public Flow open(Context context) {
    long skipped = offset.applyAsLong(context);
    long fetched = fetch.applyAsLong(context);
    if (fetched == 0) {
      return Flow.of(context, () -> null, () -> {});
    }
    Execution execution = context.execution();
    long wanted = LongMath.saturatedAdd(skipped, fetched);
    Sorter sorter = new Sorter(keys, columns, wanted, execution, execution.stats(nodeId));
    Supplier<BatchStream> sorted =
        Suppliers.memoize(
            () -> {
              read(context.unlimited(), sorter);
              return sorter.finish(skipped);
            });
    return Flow.of(context, () -> sorted.get().next(), sorter);
  }

  private void read(Context context, Sorter sorter) {
    Resource published = context.execution().publish(channel, sorter.cutoff());
    try (published;
        Flow flow = input.open(context)) {
      flow.readAhead();
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        sorter.add(batch);
      }
    }
  }
}
