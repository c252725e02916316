package dev.sieve.runtime.aggregate.frame;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.aggregate.DistinctReducer;
import dev.sieve.runtime.aggregate.Measure;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.MovingState;
import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.ValueColumn;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a function whose states do not merge, one after another.
 *
 * <p>If the function has a {@link MovingState}, a frame costs only the rows by which it differs
 * from the last. Any other takes each row once while its frame only grows, and else the whole frame
 * again: that is the size of the result for LISTAGG, and all that a host's function allows.
 */
final class SteppedFrames implements FrameEvaluator {
  private final Measure measure;
  private final MemoryBudget.Reservation memory;
  private final @Nullable Reducer reducer;
  private final boolean moves;
  private final RowCursor reduced;

  /** For each range of a frame, where rows enter it and where they leave. */
  private final List<RowCursor> edges;

  /** The last frame, and its result. */
  private long[] starts = new long[0];

  private long[] ends = new long[0];
  private @Nullable Object result;

  /** One of these holds the last frame. */
  private Reducer.@Nullable State state;

  private @Nullable MovingState moving;
  private long stateBytes;

  SteppedFrames(Measure measure, FrameSource rows, Context context) {
    this.measure = measure;
    this.memory = context.execution().memory().reserve();
    Reducer own =
        measure.function() instanceof AggregateFunction.Sequential function
            ? function.open(context)
            : null;
    this.reducer =
        own == null || measure.distinct().isEmpty() ? own : new DistinctReducer(own, measure);
    this.moves = own == null || measure.function().newMovingState() != null;
    this.reduced = new RowCursor(rows, context, reducer == null ? batch -> {} : reducer::read);
    this.edges =
        Stream.generate(() -> new RowCursor(rows, context, batch -> {}))
            .limit(2 * Frames.MAX_RANGES)
            .toList();
  }

  @Override
  public Column evaluate(Frames frames) {
    long limit = frames.greatestEnd();
    reduced.restart(limit);
    for (RowCursor edge : edges) {
      edge.restart(limit);
    }
    @Nullable Object[] results = new Object[frames.size()];
    long resultBytes = 0;
    for (int row = 0; row < results.length; row++) {
      if (!frames.repeats(row) && step(frames, row)) {
        resultBytes += ObjectSizes.of(result);
        reserve(resultBytes);
      }
      results[row] = result;
    }
    return new ValueColumn(results);
  }

  @Override
  public void close() {
    state = null;
    moving = null;
    memory.close();
  }

  /** Moves on to a row's frame, and returns whether that is another. */
  private boolean step(Frames frames, int row) {
    long[] newStarts = new long[frames.ranges()];
    long[] newEnds = new long[frames.ranges()];
    boolean overlaps = false;
    for (int r = 0; r < newStarts.length; r++) {
      newStarts[r] = frames.starts()[r][row];
      newEnds[r] = Math.max(newStarts[r], frames.ends()[r][row]);
      overlaps |=
          r < starts.length && Math.max(starts[r], newStarts[r]) < Math.min(ends[r], newEnds[r]);
    }
    if (Arrays.equals(starts, newStarts) && Arrays.equals(ends, newEnds)) {
      return false;
    } else if (reducer != null && !(moves && overlaps)) {
      reduce(reducer, newStarts, newEnds);
    } else {
      move(newStarts, newEnds, overlaps);
    }
    starts = newStarts;
    ends = newEnds;
    return true;
  }

  private void reduce(Reducer rows, long[] newStarts, long[] newEnds) {
    Reducer.State current = state;
    boolean grows =
        current != null
            && newStarts.length == 1
            && newStarts[0] == starts[0]
            && newEnds[0] >= ends[0];
    if (current == null || !grows) {
      current = rows.newState();
      stateBytes = 0;
    }
    state = current;
    moving = null;
    for (int r = 0; r < newStarts.length; r++) {
      for (long position = grows ? ends[0] : newStarts[r]; position < newEnds[r]; position++) {
        stateBytes += current.add(reduced.moveTo(position));
        reserve(0);
      }
    }
    result = current.result();
  }

  private void move(long[] newStarts, long[] newEnds, boolean overlaps) {
    MovingState current = moving;
    if (current == null || !overlaps) {
      current = newMovingState();
      starts = newStarts;
      ends = newStarts;
    }
    moving = current;
    state = null;
    for (int r = 0; r < starts.length; r++) {
      change(current, r, starts[r], Math.min(ends[r], newStarts[r]), false);
      change(current, r, Math.max(starts[r], newEnds[r]), ends[r], false);
    }
    for (int r = 0; r < starts.length; r++) {
      change(current, r, newStarts[r], Math.min(newEnds[r], starts[r]), true);
      change(current, r, Math.max(newStarts[r], ends[r]), newEnds[r], true);
    }
    result = current.result();
  }

  private void change(MovingState current, int range, long from, long to, boolean add) {
    RowCursor cursor = edges.get(2 * range + (add ? 0 : 1));
    for (long position = from; position < to; position++) {
      int row = cursor.moveTo(position);
      if (cursor.hasNull(measure.arguments(), row)) {
        continue;
      }
      if (add) {
        current.add(cursor.columns(), row, position);
        stateBytes = current.bytes();
        reserve(0);
      } else {
        current.remove(cursor.columns(), row, position);
      }
    }
  }

  private MovingState newMovingState() {
    MovingState own = measure.function().newMovingState();
    if (measure.function() instanceof AggregateFunction.Mergeable function) {
      if (!function.perValue().isEmpty()) {
        return requireNonNull(own);
      }
      own = own == null ? new MergedSet(function) : own;
    }
    return measure.distinct().isEmpty()
        ? requireNonNull(own)
        : new DistinctState(requireNonNull(own), measure);
  }

  /** The reservation only grows, in steps, so that few rows take the budget's lock. */
  private void reserve(long resultBytes) {
    long bytes = stateBytes + resultBytes;
    if (bytes > memory.bytes()) {
      memory.overdraw(bytes + bytes / 8);
    }
  }
}
