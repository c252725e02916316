package dev.sieve.runtime.window;

import com.google.common.primitives.Longs;
import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.sort.SortKey;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of its partition a row's functions see.
 *
 * @param distance how RANGE measures its offsets, or null for ROWS
 */
public record WindowFrame(
    @Nullable Distance distance, Bound lower, Bound upper, Exclusion exclusion) {
  /** Where a frame begins or ends, seen from the current row. */
  public enum Reach {
    UNBOUNDED,
    CURRENT_ROW,
    PRECEDING,
    FOLLOWING
  }

  /**
   * One end of a frame.
   *
   * @param offset the column that says how far PRECEDING or FOLLOWING reaches
   * @param inMonths whether that is an interval of months
   */
  public record Bound(Reach reach, int offset, boolean inMonths) {}

  /** What is left out around the current row. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    TIES,
    GROUP
  }

  void locate(SortedPartition partition, int position, FrameRows into) {
    int start = lower.reach == Reach.UNBOUNDED ? 0 : edge(lower, false, partition, position);
    int end =
        upper.reach == Reach.UNBOUNDED ? partition.size() : edge(upper, true, partition, position);
    into.clear();
    if (exclusion == Exclusion.NO_OTHERS) {
      into.add(start, end);
      return;
    }
    boolean alone = exclusion == Exclusion.CURRENT_ROW;
    into.add(start, Math.min(end, alone ? position : partition.peerStart(position)));
    if (exclusion == Exclusion.TIES) {
      into.add(Math.max(start, position), Math.min(end, position + 1));
    }
    into.add(Math.max(start, alone ? position + 1 : partition.peerEnd(position)), end);
  }

  /** The first position in the frame, or for its {@code end} the first after it. */
  private int edge(Bound bound, boolean end, SortedPartition partition, int position) {
    int here =
        distance == null
            ? (end ? position + 1 : position)
            : (end ? partition.peerEnd(position) : partition.peerStart(position));
    if (bound.reach == Reach.CURRENT_ROW) {
      return here;
    }
    Number offset = offset(partition.get(bound.offset, position));
    boolean back = bound.reach == Reach.PRECEDING;
    if (distance == null) {
      long steps = (long) Math.min(offset.doubleValue(), partition.size());
      return (int) Longs.constrainToRange(back ? here - steps : here + steps, 0, partition.size());
    } else if (partition.keys().isEmpty()) {
      // Calcite drops a constant key, by which all rows are no distance apart.
      return offset.doubleValue() == 0 ? here : back ? 0 : partition.size();
    }
    SortKey order = partition.keys().get(0);
    Object key = partition.firstKey(position);
    if (key == null) {
      return here;
    }
    ToIntFunction<Object> against =
        distance.from(key, offset, back != order.descending(), bound.inMonths);
    int low = 0;
    for (int high = partition.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      Object other = partition.firstKey(middle);
      int sign =
          other == null
              ? (order.nullsFirst() ? -1 : 1)
              : (order.descending() ? -1 : 1) * Integer.signum(against.applyAsInt(other));
      if (sign < 0 || (sign == 0 && end)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static Number offset(@Nullable Object value) {
    if (value instanceof Number number && number.doubleValue() >= 0) {
      return number;
    }
    throw new SieveException(
        SieveException.Reason.BAD_INPUT,
        "PRECEDING and FOLLOWING need an offset of zero or more, not " + value);
  }
}
