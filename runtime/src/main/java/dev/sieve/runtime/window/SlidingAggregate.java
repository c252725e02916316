package dev.sieve.runtime.window;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function whose time does not depend on the size of a frame that moves forward. No
 * row is ever subtracted, so a large or infinite value leaves no trace once it is out of the frame.
 */
public final class SlidingAggregate extends WindowFunction {
  private final Supplier<FrameSummary> summaries;

  public SlidingAggregate(Supplier<FrameSummary> summaries) {
    this.summaries = summaries;
  }

  @Override
  Evaluator open(Context context) {
    List<SlidingRange> ranges =
        Stream.generate(() -> new SlidingRange(context.execution()))
            .limit(FrameRows.MAX_RANGES)
            .toList();
    FrameSummary whole = summaries.get();
    return new Evaluator() {
      private @Nullable Object result;

      @Override
      public @Nullable Object at(SortedPartition partition, int position, FrameRows frame) {
        boolean moved = position == 0;
        for (int r = 0; r < frame.ranges(); r++) {
          moved |= ranges.get(r).moveTo(frame.start(r), frame.end(r), partition, position == 0);
        }
        if (moved) {
          whole.reset();
          for (int r = 0; r < frame.ranges(); r++) {
            ranges.get(r).addTo(whole);
          }
          result = whole.result();
        }
        return result;
      }
    };
  }

  /**
   * A range of positions in two parts. Rows enter the back part, which is one summary. They leave
   * from the front part, which has a summary of each of its tails. When the front is used up, the
   * rest of the back becomes the front.
   */
  private final class SlidingRange {
    private final Execution execution;
    private final FrameSummary back = summaries.get();

    /** The summaries of the last 1, 2, 3 and so on rows before {@link #middle}. */
    private final List<FrameSummary> tails = new ArrayList<>();

    private int start;
    private int middle;
    private int end;
    private int added;

    SlidingRange(Execution execution) {
      this.execution = execution;
    }

    /** Returns whether it has moved. */
    boolean moveTo(int from, int to, SortedPartition partition, boolean afresh) {
      if (!afresh && from == start && to == end) {
        return false;
      } else if (afresh || from < start || to < end || from >= end) {
        back.reset();
        middle = from;
        end = from;
      } else if (from > middle) {
        back.reset();
        middle = to;
        end = to;
        summarizeTails(to - from, partition);
      }
      start = from;
      for (; end < to; end++) {
        add(back, partition, end);
      }
      return true;
    }

    void addTo(FrameSummary whole) {
      if (start < middle) {
        whole.addAll(tails.get(middle - start - 1));
      }
      whole.addAll(back);
    }

    private void summarizeTails(int count, SortedPartition partition) {
      for (int i = 0; i < count; i++) {
        if (i == tails.size()) {
          tails.add(summaries.get());
        }
        FrameSummary tail = tails.get(i);
        tail.reset();
        add(tail, partition, middle - 1 - i);
        if (i > 0) {
          tail.addAll(tails.get(i - 1));
        }
      }
    }

    private void add(FrameSummary summary, SortedPartition partition, int position) {
      if (++added % ROWS_PER_CHECK == 0) {
        execution.checkStop();
      }
      summary.add(partition.columns(), partition.row(position));
    }
  }
}
