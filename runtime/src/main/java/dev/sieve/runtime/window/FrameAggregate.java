package dev.sieve.runtime.window;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Any aggregate function over a frame. A frame that only grows takes each row once. Any other is
 * added up again whenever it changes.
 */
public final class FrameAggregate extends WindowFunction {

  private final Function<Context, FrameState> states;
  private final List<Integer> distinct;

  /**
   * Creates the function.
   *
   * @param distinct the columns in which rows must differ to count, or none
   */
  public FrameAggregate(Function<Context, FrameState> states, List<Integer> distinct) {
    this.states = states;
    this.distinct = distinct;
  }

  @Override
  Evaluator open(Context context) {
    return new Summing(states.apply(context), context.execution());
  }

  private final class Summing implements Evaluator {
    private static final int UNKNOWN = -1;

    private final FrameState state;
    private final Execution execution;
    private @Nullable DistinctValues seen;
    private int added;

    /** The range that the state holds, if it holds one range. */
    private int start = UNKNOWN;

    private int end;
    private @Nullable Object result;

    Summing(FrameState state, Execution execution) {
      this.state = state;
      this.execution = execution;
    }

    @Override
    public void start(SortedPartition partition) {
      start = UNKNOWN;
    }

    @Override
    public @Nullable Object at(SortedPartition partition, int position, FrameRows frame) {
      if (frame.ranges() == 1 && frame.start(0) == start && frame.end(0) >= end) {
        if (frame.end(0) == end) {
          return result;
        }
        add(partition, end, frame.end(0));
      } else {
        state.reset();
        seen = distinct.isEmpty() ? null : new DistinctValues();
        for (int range = 0; range < frame.ranges(); range++) {
          add(partition, frame.start(range), frame.end(range));
        }
      }
      start = frame.ranges() == 1 ? frame.start(0) : UNKNOWN;
      end = frame.end(0);
      Object value = state.result();
      // COLLECT and the like give the very list that they go on adding to.
      result = value instanceof List<?> items ? new ArrayList<>(items) : value;
      return result;
    }

    private void add(SortedPartition partition, int from, int to) {
      for (int position = from; position < to; position++) {
        if (++added % ROWS_PER_CHECK == 0) {
          execution.checkStop();
        }
        if (seen == null || seen.add(arguments(partition, position))) {
          state.add(partition.columns(), partition.row(position));
        }
      }
    }

    private Object arguments(SortedPartition partition, int position) {
      return distinct.stream().map(column -> partition.get(column, position)).toArray();
    }
  }
}
