package dev.sieve.runtime.sort;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Source;
import dev.sieve.runtime.vector.BatchStream;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** OFFSET and LIMIT without an order. Under a LIMIT its input must not read ahead. */
public record LimitOperator(
    Operator input, ToLongFunction<Context> offset, ToLongFunction<Context> fetch)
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
    boolean all = fetched == Long.MAX_VALUE;
    Flow flow =
        input.open(
            all
                ? context
                : new Context(context.execution(), context.generated(), context.variables(), true));
    BatchStream rows = new RowRange(flow, skipped, fetched);
    return new Flow(
        context,
        flow.isAtHand()
            ? Source.atHand(rows, flow)
            : Source.of(rows, flow, all ? flow::readAhead : () -> {}));
  }
}
