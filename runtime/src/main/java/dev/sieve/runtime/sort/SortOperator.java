package dev.sieve.runtime.sort;

import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.FilterChannel;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.spill.SpilledColumns;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BatchStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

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
  /** The rows of a LIMIT or an OFFSET, given as a literal or as the value of a parameter. */
  public static long count(String clause, @Nullable Object value) {
    if (!(value instanceof Number number)) {
      throw new SieveException(
          SieveException.Reason.BAD_INPUT, clause + " needs a number, not " + value);
    }
    return number.doubleValue() >= 0x1p63 ? Long.MAX_VALUE : Math.max(number.longValue(), 0);
  }

  @Override
  public Flow open(Context context) {
    long skipped = offset.applyAsLong(context);
    long fetched = fetch.applyAsLong(context);
    if (fetched == 0) {
      return Flow.of(context, () -> null, () -> {});
    }
    long wanted = LongMath.saturatedAdd(skipped, fetched);
    SortedRows rows =
        new SortedRows(
            keys, columns, wanted, context.execution(), context.execution().stats(nodeId));
    Supplier<BatchStream> sorted =
        Suppliers.memoize(
            () -> {
              read(context.unlimited(), rows, wanted);
              return rows.finish(skipped);
            });
    return Flow.of(context, () -> sorted.get().next(), rows);
  }

  private void read(Context context, SortedRows rows, long wanted) {
    SortKey first = keys.get(0);
    Cutoff cutoff = new Cutoff(first);
    Cutoff.Test test = cutoff.new Test();
    Resource published = context.execution().publish(channel, cutoff);
    try (published;
        Flow flow = input.open(context)) {
      flow.readAhead();
      for (Batch batch = flow.next(); batch != null; batch = flow.next()) {
        Batch candidates = test.apply(batch, first.column(), wanted);
        if (candidates != null) {
          rows.add(candidates);
          @Nullable Object[] last = rows.lastValues();
          if (last != null) {
            cutoff.lowerTo(test.rankOf(last[first.column()]));
          }
        }
      }
    }
  }
}
