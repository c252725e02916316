package dev.sieve.runtime.window;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import org.jspecify.annotations.Nullable;

/** A function of a window. It is immutable, and opens an evaluator for each run. */
public abstract sealed class WindowFunction permits Ranking, OtherRowValue, FrameAggregate {
  abstract Evaluator open(OrderedRows rows, FrameFinders frames, Context context);

  /** The aggregate of the whole partition that this is, if its rows may come in any order. */
  public AggregateFunction.@Nullable Mergeable total() {
    return null;
  }

  /** Is asked for each stretch of positions, in their order. */
  interface Evaluator extends Resource {
    /** The results, from row 0 on. They stay readable. */
    Column evaluate(Stretch stretch);

    @Override
    default void close() {}
  }

  /** The value of an argument that counts from 1, or zero if it is NULL. */
  static long count(String function, @Nullable Object argument) {
    if (argument == null) {
      return 0;
    } else if (argument instanceof Number number && number.doubleValue() >= 1) {
      return number.doubleValue() >= 0x1p62 ? 1L << 62 : number.longValue();
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT, function + " needs a count of 1 or more, not " + argument);
  }
}
