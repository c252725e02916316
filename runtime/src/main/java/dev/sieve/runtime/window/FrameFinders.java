package dev.sieve.runtime.window;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.aggregate.frame.Frames;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.window.WindowFrame.Bound;
import dev.sieve.runtime.window.WindowFrame.Exclusion;
import dev.sieve.runtime.window.WindowFrame.Reach;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the frames of a stretch's rows, once for all functions that have the same frame. */
final class FrameFinders {
  private final OrderedRows rows;
  private final @Nullable RangeEdges ranges;
  private final Map<WindowFrame, Frames> found = new HashMap<>();
  private int foundFrom = -1;

  FrameFinders(OrderedRows rows, List<SortKey> order) {
    this.rows = rows;
    this.ranges = order.isEmpty() ? null : new RangeEdges(rows, order.get(0));
  }

  Frames find(WindowFrame frame, Stretch stretch) {
    if (foundFrom != stretch.from()) {
      foundFrom = stretch.from();
      found.clear();
    }
    return found.computeIfAbsent(frame, unused -> locate(frame, stretch));
  }

  /** The value of PRECEDING or FOLLOWING. */
  static Number offset(@Nullable Object value) {
    if (value instanceof Number number && number.doubleValue() >= 0) {
      return number;
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT,
        "PRECEDING and FOLLOWING need an offset of zero or more, not " + value);
  }

  /**
   * An exclusion leaves up to three ranges: the rows before the peers, the current row, and the
   * rows after the peers.
   */
  private Frames locate(WindowFrame frame, Stretch stretch) {
    int count = stretch.count();
    long[] starts = edges(frame, false, stretch);
    long[] ends = edges(frame, true, stretch);
    if (frame.exclusion() == Exclusion.NO_OTHERS) {
      return new Frames(count, new long[][] {starts}, new long[][] {ends});
    }
    boolean alone = frame.exclusion() == Exclusion.CURRENT_ROW;
    long[] firstEnds = here(alone, false, stretch);
    long[] lastStarts = here(alone, true, stretch);
    for (int i = 0; i < count; i++) {
      firstEnds[i] = Math.min(ends[i], firstEnds[i]);
      lastStarts[i] = Math.max(starts[i], lastStarts[i]);
    }
    if (frame.exclusion() != Exclusion.TIES) {
      return new Frames(count, new long[][] {starts, lastStarts}, new long[][] {firstEnds, ends});
    }
    long[] ownStarts = here(true, false, stretch);
    long[] ownEnds = here(true, true, stretch);
    for (int i = 0; i < count; i++) {
      ownStarts[i] = Math.max(starts[i], ownStarts[i]);
      ownEnds[i] = Math.min(ends[i], ownEnds[i]);
    }
    return new Frames(
        count,
        new long[][] {starts, ownStarts, lastStarts},
        new long[][] {firstEnds, ownEnds, ends});
  }

  /** For each row the first position in its frame, or for the {@code end} the first after it. */
  private long[] edges(WindowFrame frame, boolean end, Stretch stretch) {
    Bound bound = end ? frame.upper() : frame.lower();
    if (bound.reach() == Reach.UNBOUNDED) {
      return widen(end ? stretch.partitionEnds() : stretch.partitionStarts(), stretch.count());
    }
    Distance distance = frame.distance();
    long[] edges = here(distance == null, end, stretch);
    if (bound.reach() == Reach.CURRENT_ROW) {
      return edges;
    } else if (distance != null && ranges != null) {
      ranges.move(edges, bound, end, distance, stretch);
      return edges;
    }
    int[] starts = stretch.partitionStarts();
    int[] ends = stretch.partitionEnds();
    boolean varies = !rows.isConstant(bound.offset());
    long steps = 0;
    for (int i = 0; i < edges.length; i++) {
      if (i == 0 || varies) {
        double offset = offset(rows.get(bound.offset(), stretch.from() + i)).doubleValue();
        // Calcite drops a constant key of a RANGE, by which all rows are no distance apart.
        steps = distance != null && offset > 0 ? rows.size() : (long) Math.min(offset, rows.size());
        steps = bound.reach() == Reach.PRECEDING ? -steps : steps;
      }
      edges[i] = Math.max(starts[i], Math.min(ends[i], edges[i] + steps));
    }
    return edges;
  }

  /** Where each row starts or ends, {@code alone} or with its peers. */
  private static long[] here(boolean alone, boolean end, Stretch stretch) {
    if (!alone) {
      return widen(end ? stretch.peerEnds() : stretch.peerStarts(), stretch.count());
    }
    long[] positions = new long[stretch.count()];
    long first = stretch.from() + (end ? 1L : 0L);
    for (int i = 0; i < positions.length; i++) {
      positions[i] = first + i;
    }
    return positions;
  }

  private static long[] widen(int[] positions, int count) {
    long[] wide = new long[count];
    for (int i = 0; i < count; i++) {
      wide[i] = positions[i];
    }
    return wide;
  }
}
