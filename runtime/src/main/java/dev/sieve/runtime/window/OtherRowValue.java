package dev.sieve.runtime.window;

import dev.sieve.runtime.aggregate.frame.Frames;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that takes a value from another row of the frame, or for LEAD and LAG of the
 * partition.
 */
public final class OtherRowValue extends WindowFunction {
  /** Named as in SQL. */
  public enum Kind {
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE,
    LEAD,
    LAG
  }

  /** There is no such row, so the result is the default. */
  private static final int NONE = -1;

  /** The offset is NULL, and so is the result. */
  private static final int UNKNOWN = -2;

  private final Kind kind;
  private final List<Integer> arguments;
  private final boolean ignoresNulls;
  private final WindowFrame frame;

  /**
   * Creates the function.
   *
   * @param arguments their columns. The value and the default have the type of the result
   */
  public OtherRowValue(
      Kind kind, List<Integer> arguments, boolean ignoresNulls, WindowFrame frame) {
    this.kind = kind;
    this.arguments = arguments;
    this.ignoresNulls = ignoresNulls;
    this.frame = frame;
  }

  @Override
  Evaluator open(OrderedRows rows, FrameFinders frames, Context context) {
    return new Seeker(rows, frames, context);
  }

  /** Counts only the candidates: all rows, or under IGNORE NULLS those that have a value. */
  private final class Seeker implements Evaluator {
    private final OrderedRows rows;
    private final FrameFinders frames;
    private final @Nullable ValuedRows valued;

    Seeker(OrderedRows rows, FrameFinders frames, Context context) {
      this.rows = rows;
      this.frames = frames;
      this.valued =
          ignoresNulls
              ? new ValuedRows(
                  rows, arguments.get(0), context.execution().memory().reserve(), context)
              : null;
    }

    @Override
    public Column evaluate(Stretch stretch) {
      int[] found = new int[stretch.count()];
      boolean varies = arguments.size() > 1 && !rows.isConstant(arguments.get(1));
      for (int from = 0; from < found.length; from += varies ? 1 : found.length) {
        Object second =
            arguments.size() < 2 ? 1 : rows.get(arguments.get(1), stretch.from() + from);
        int to = varies ? from + 1 : found.length;
        if (second == null) {
          Arrays.fill(found, from, to, UNKNOWN);
        } else if (kind == Kind.LEAD || kind == Kind.LAG) {
          // No partition has more rows than an int counts.
          long steps = (int) ((Number) second).doubleValue();
          shift(stretch, kind == Kind.LEAD ? steps : -steps, from, to, found);
        } else {
          pick(frames.find(frame, stretch), count("NTH_VALUE", second), from, to, found);
        }
      }
      return arguments.size() < 3
          ? rows.gather(arguments.get(0), found)
          : orDefault(stretch, found);
    }

    @Override
    public void close() {
      if (valued != null) {
        valued.close();
      }
    }

    private void shift(Stretch stretch, long steps, int from, int to, int[] found) {
      int[] starts = stretch.partitionStarts();
      int[] ends = stretch.partitionEnds();
      for (int i = from, position = stretch.from() + from; i < to; i++, position++) {
        long target = steps < 0 ? before(position) + steps : before(position + 1) + steps - 1;
        found[i] =
            steps == 0
                ? position
                : target < before(starts[i]) || target >= before(ends[i])
                    ? NONE
                    : candidate((int) target);
      }
    }

    /** Finds the n-th candidate of each frame, counted from its end for LAST_VALUE. */
    private void pick(Frames within, long n, int from, int to, int[] found) {
      int ranges = within.starts().length;
      boolean backward = kind == Kind.LAST_VALUE;
      for (int i = from; i < to; i++) {
        found[i] = NONE;
        long skipped = n - 1;
        for (int r = 0; r < ranges; r++) {
          int range = backward ? ranges - 1 - r : r;
          int first = before((int) within.starts()[range][i]);
          int count = Math.max(0, before((int) within.ends()[range][i]) - first);
          if (skipped < count) {
            found[i] = candidate(first + (int) (backward ? count - 1 - skipped : skipped));
            break;
          }
          skipped -= count;
        }
      }
    }

    private Column orDefault(Stretch stretch, int[] found) {
      int count = found.length;
      int[] choices = new int[count];
      int[] missing = new int[count];
      int defaults = 0;
      for (int i = 0; i < count; i++) {
        missing[defaults] = i;
        choices[i] = found[i] == NONE ? count + defaults++ : i;
      }
      Column values = rows.gather(arguments.get(0), found);
      if (defaults == 0) {
        return values;
      }
      Column others = rows.column(arguments.get(2), stretch.from(), count);
      if (Math.max(values.maxBytes(), others.maxBytes()) > Batch.MAX_BYTES / count) {
        return new Column() {
          @Override
          public @Nullable Object get(int row) {
            return (choices[row] == row ? values : others).get(row);
          }
        };
      }
      ColumnStore both = ColumnStore.of(values.type());
      both.append(values, Batch.ALL, count);
      both.append(others, missing, defaults);
      return new Gather(choices, count, false).apply(both);
    }

    private int before(int position) {
      return valued == null ? position : valued.before(position);
    }

    private int candidate(int number) {
      return valued == null ? number : valued.position(number);
    }
  }
}
