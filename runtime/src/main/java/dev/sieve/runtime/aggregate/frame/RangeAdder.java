package dev.sieve.runtime.aggregate.frame;

import dev.sieve.runtime.aggregate.state.Aggregation;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import java.util.Arrays;

/** Adds ranges of rows to states. Ranges that follow each other are read and added as one batch. */
final class RangeAdder {
  private final Aggregation target;
  private final FrameSource source;
  private final Context context;

  /** The ranges that wait, which ascend and do not overlap. */
  private long[] starts = new long[16];

  private long[] ends = new long[16];
  private int[] states = new int[16];
  private int count;

  private int[] rows = new int[0];
  private int[] ids = new int[0];

  RangeAdder(Aggregation target, FrameSource source, Context context) {
    this.target = target;
    this.source = source;
    this.context = context;
  }

  /** Adds a range that is not empty, by the time that {@link #flush} returns. */
  void add(long start, long end, int state) {
    if (count > 0 && start < ends[count - 1]) {
      flush();
    } else if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
      states = Arrays.copyOf(states, 2 * count);
    }
    starts[count] = start;
    ends[count] = end;
    states[count++] = state;
  }

  void flush() {
    for (int range = 0; range < count; ) {
      context.execution().checkStop();
      long from = starts[range];
      Batch slice =
          source.slice(
              from, (int) Math.min(context.settings().batchSize(), ends[count - 1] - from));
      int size = slice.size();
      if (ids.length < size) {
        rows = new int[size];
        ids = new int[size];
      }
      int selected = 0;
      while (range < count && starts[range] < from + size) {
        int end = (int) Math.min(ends[range] - from, size);
        for (int row = (int) (starts[range] - from); row < end; row++) {
          rows[selected] = row;
          ids[selected++] = states[range];
        }
        if (ends[range] > from + size) {
          starts[range] = from + size;
        } else {
          range++;
        }
      }
      target.add(
          0,
          selected == size
              ? slice
              : new Batch(slice.columns(), Arrays.copyOf(rows, selected), selected),
          ids,
          from);
    }
    count = 0;
  }
}
