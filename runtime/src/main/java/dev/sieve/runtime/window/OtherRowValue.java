package dev.sieve.runtime.window;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.pipeline.Context;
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

  private static final int NONE = -1;

  private final Kind kind;
  private final List<Integer> arguments;
  private final boolean ignoresNulls;

  /**
   * Creates the function.
   *
   * @param arguments their columns. The value and the default have the type of the result
   */
  public OtherRowValue(Kind kind, List<Integer> arguments, boolean ignoresNulls) {
    this.kind = kind;
    this.arguments = arguments;
    this.ignoresNulls = ignoresNulls;
  }

  @Override
  Evaluator open(Context context) {
    return new Search();
  }

  /** Counts only the candidates: all rows, or under IGNORE NULLS those that have a value. */
  private final class Search implements Evaluator {
    private final int value = arguments.get(0);

    /** Under IGNORE NULLS, the candidates' positions, and how many come before each position. */
    private int[] candidates = {};

    private int[] before = {};

    @Override
    public void start(SortedPartition partition) {
      if (ignoresNulls) {
        candidates = new int[partition.size()];
        before = new int[partition.size() + 1];
        for (int position = 0; position < partition.size(); position++) {
          candidates[before[position]] = position;
          before[position + 1] =
              before[position] + (partition.get(value, position) == null ? 0 : 1);
        }
      }
    }

    @Override
    public @Nullable Object at(SortedPartition partition, int position, FrameRows frame) {
      Object second = arguments.size() < 2 ? 1 : partition.get(arguments.get(1), position);
      if (second == null) {
        return null;
      }
      int found =
          switch (kind) {
            case FIRST_VALUE, NTH_VALUE -> nth(frame, requireNonNull(count("NTH_VALUE", second)));
            case LAST_VALUE -> last(frame);
            case LEAD -> shifted(partition, position, steps(second));
            case LAG -> shifted(partition, position, -steps(second));
          };
      if (found != NONE) {
        return partition.get(value, found);
      }
      return arguments.size() < 3 ? null : partition.get(arguments.get(2), position);
    }

    /** No partition has more rows than an {@code int} counts. */
    private static long steps(Object offset) {
      return (int) ((Number) offset).doubleValue();
    }

    private int nth(FrameRows frame, long n) {
      long skipped = n - 1;
      for (int range = 0; range < frame.ranges(); range++) {
        int first = before(frame.start(range));
        int count = before(frame.end(range)) - first;
        if (skipped < count) {
          return candidate(first + (int) skipped);
        }
        skipped -= count;
      }
      return NONE;
    }

    private int last(FrameRows frame) {
      for (int range = frame.ranges() - 1; range >= 0; range--) {
        if (before(frame.start(range)) < before(frame.end(range))) {
          return candidate(before(frame.end(range)) - 1);
        }
      }
      return NONE;
    }

    private int shifted(SortedPartition partition, int position, long steps) {
      if (steps == 0) {
        return position;
      }
      long target = steps < 0 ? before(position) + steps : before(position + 1) + steps - 1;
      return target < 0 || target >= before(partition.size()) ? NONE : candidate((int) target);
    }

    private int before(int position) {
      return ignoresNulls ? before[position] : position;
    }

    private int candidate(int number) {
      return ignoresNulls ? candidates[number] : number;
    }
  }
}
