package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.util.function.Supplier;

/**
 * A pure function of one integer or string, which each stream computes once for each distinct
 * argument. Where arguments turn out not to repeat, the stream stops looking for a while.
 *
 * @param function reads the argument as the only column of its batches
 */
public record Memoized(Expression argument, Expression function) implements Expression {
  /** Whether equal words or bytes of this type are the same value to every function. */
  public static boolean takes(ValueType argument, ValueType result) {
    return result != ValueType.OBJECT
        && (argument.compareTo(ValueType.LONG) <= 0 || argument == ValueType.TEXT);
  }

  @Override
  public ValueType type() {
    return function.type();
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> arguments = argument.open(context);
    Supplier<Evaluator> functions = function.open(context);
    return () -> new Memo(arguments.get(), functions.get(), argument.type(), type());
  }

  private static final class Memo implements Evaluator {
    /** The hours of two years, or the days of half a century. */
    private static final int MAX_ARGUMENTS = 20_000;

    private static final int MAX_TEXT_BYTES = 1 << 19;

    /** A batch this small does not repay the look-ups. */
    private static final int LEAST_ROWS = 8;

    private static final int FIRST_PAUSE = 16;

    private final Evaluator argument;
    private final Evaluator function;
    private final ValueType type;
    private final Vector arguments;
    private DistinctArguments seen = new DistinctArguments();
    private KnownResults results;
    private boolean knowsNull;
    private long rowsSeen;
    private long pause = FIRST_PAUSE;
    private long pausedBatches;
    private int[] ids = new int[0];
    private int[] newIds = new int[0];

    Memo(Evaluator argument, Evaluator function, ValueType argumentType, ValueType type) {
      this.argument = argument;
      this.function = function;
      this.type = type;
      this.arguments = argumentType == ValueType.TEXT ? new BytesVector() : new LongVector();
      this.results = new KnownResults(type);
    }

    @Override
    public Values evaluate(Batch batch) {
      int count = batch.size();
      Values given = argument.evaluate(batch);
      Batch all = new Batch(new Column[] {given.byPosition(count)}, count);
      if (seen.next() > MAX_ARGUMENTS || seen.textBytes() + results.textBytes() > MAX_TEXT_BYTES) {
        // Half of the rows must have been spared.
        boolean worthIt = rowsSeen >= 2L * seen.next();
        pausedBatches = worthIt ? 0 : pause;
        pause = worthIt ? FIRST_PAUSE : 2 * pause;
        forget();
      }
      if (count < LEAST_ROWS || pausedBatches-- > 0) {
        return function.evaluate(all);
      }
      given.readInto(arguments, count);
      int[] firstRows = new int[count];
      int fresh = number(count, firstRows);
      if (fresh > 0) {
        try {
          Values computed = function.evaluate(new Batch(all.columns(), firstRows, fresh));
          results.put(newIds, computed, fresh, seen.next());
        } catch (RuntimeException e) {
          forget();
          throw e;
        }
      }
      rowsSeen += count;
      return Values.of(results.gather(ids, count)).bounded(count);
    }

    /** Gives each row its argument's id, lists the rows that bring a new one, and counts those. */
    private int number(int count, int[] firstRows) {
      if (ids.length < count) {
        ids = new int[count];
        newIds = new int[count];
      }
      byte[] nulls = arguments.nulls();
      int fresh = 0;
      for (int i = 0; i < count; i++) {
        int unused = seen.next();
        int id =
            nulls[i] != 0
                ? DistinctArguments.NULL
                : arguments instanceof LongVector words
                    ? seen.idOf(words.values()[i])
                    : seen.idOf((BytesVector) arguments, i);
        if (id == unused || (id == DistinctArguments.NULL && !knowsNull)) {
          knowsNull |= id == DistinctArguments.NULL;
          newIds[fresh] = id;
          firstRows[fresh++] = i;
        }
        ids[i] = id;
      }
      return fresh;
    }

    private void forget() {
      seen = new DistinctArguments();
      results = new KnownResults(type);
      knowsNull = false;
      rowsSeen = 0;
    }
  }
}
