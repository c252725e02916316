package dev.sieve.runtime.window;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.sieve.runtime.sort.SortKey;
import dev.sieve.runtime.sort.SortWords;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.DecimalVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ends of RANGE frames that have an offset. Each search starts from the end that the row
 * before had, and gallops, so it takes constant time on average. It compares the sort's words where
 * a constant offset is a whole number of them, and else boxed keys.
 */
final class RangeEdges {
  private static final int PAGE_BITS = 10;
  private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
  private static final int CACHED_PAGES = 61;

  private final OrderedRows rows;
  private final SortKey key;
  private final SortWords reader;
  private final @Nullable Page[] cache = new Page[CACHED_PAGES];
  private Page page = new Page(-1, new long[0], new byte[0], true);

  /** What the search compares with: a word, or else a boxed key. */
  private long target;

  private @Nullable ToIntFunction<Object> against;
  private boolean inclusive;

  /** The words of some consecutive positions. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Page(int number, long[] words, byte[] nulls, boolean exact) {}

  RangeEdges(OrderedRows rows, SortKey key) {
    this.rows = rows;
    this.key = key;
    this.reader = new SortWords(key);
  }

  /** Moves edges from the rows' peers to where a bound puts them. A NULL's stays. */
  void move(
      long[] edges, WindowFrame.Bound bound, boolean end, Distance distance, Stretch stretch) {
    int[] starts = stretch.partitionStarts();
    int[] ends = stretch.partitionEnds();
    boolean back = bound.reach() == WindowFrame.Reach.PRECEDING;
    boolean varies = !rows.isConstant(bound.offset());
    Number offset = FrameFinders.offset(rows.get(bound.offset(), stretch.from()));
    long step = varies || bound.inMonths() ? -1 : inWords(offset, distance);
    double shift = back != key.descending() ? -offset.doubleValue() : offset.doubleValue();
    int hint = -1;
    for (int i = 0, position = stretch.from(); i < edges.length; i++, position++) {
      offset = varies ? FrameFinders.offset(rows.get(bound.offset(), position)) : offset;
      Page own = pageOf(position);
      if (own.nulls[position & PAGE_MASK] != 0) {
        continue;
      }
      hint = hint < starts[i] ? (int) edges[i] : hint;
      inclusive = end;
      against = null;
      int edge = -1;
      if (step >= 0 && own.exact) {
        aim(own.words[position & PAGE_MASK], back ? -step : step, shift);
        edge = search(starts[i], ends[i], hint);
      }
      if (edge < 0) {
        inclusive = end;
        against =
            distance.from(boxed(position), offset, back != key.descending(), bound.inMonths());
        edge = search(starts[i], ends[i], hint);
      }
      edges[i] = edge;
      hint = edge;
    }
  }

  /** An offset as a difference of words, or -1 if it is no whole one. Any will do for a float. */
  private long inWords(Number offset, Distance distance) {
    if (distance == Distance.FLOAT) {
      return 0;
    } else if (!key.order().isNumeric() || !Double.isFinite(offset.doubleValue())) {
      return -1;
    }
    BigDecimal[] words =
        DecimalVector.toDecimal(offset)
            .scaleByPowerOfTen(key.scale())
            .divideAndRemainder(
                BigDecimal.valueOf(distance == Distance.DATE ? DateTimeUtils.MILLIS_PER_DAY : 1));
    return words[1].signum() == 0 && words[0].toBigInteger().bitLength() < Long.SIZE
        ? words[0].longValue()
        : -1;
  }

  private void aim(long word, long step, double shift) {
    if (key.order().kind() == ValueOrder.Kind.FLOAT) {
      long flip = key.descending() ? -1 : 0;
      double moved = Double.longBitsToDouble(ValueOrder.bitsOf(word ^ flip)) + shift + 0.0;
      target = ValueOrder.sortable(Double.doubleToRawLongBits(moved)) ^ flip;
    } else {
      target = LongMath.saturatedAdd(word, step);
      inclusive = target == word + step ? inclusive : step > 0;
    }
  }

  /** The first position that is not before the edge, or -1 if the words could not tell. */
  private int search(int start, int end, int hint) {
    int low = start;
    int high = end;
    int middle = Math.min(hint, end - 1);
    for (long stride = 1; low < high; stride *= 2) {
      Page at = pageOf(middle);
      if (against == null && !at.exact) {
        return -1;
      } else if (isBefore(at, middle)) {
        low = middle + 1;
        middle = high == end ? (int) Math.min(middle + stride, end - 1L) : (low + high) >>> 1;
      } else {
        high = middle;
        middle = low == start ? (int) Math.max(middle - stride, start) : (low + high) >>> 1;
      }
    }
    return low;
  }

  private boolean isBefore(Page at, int position) {
    if (at.nulls[position & PAGE_MASK] != 0) {
      return key.nullsFirst();
    }
    int sign =
        against == null
            ? Long.compare(at.words[position & PAGE_MASK], target)
            : (key.descending() ? -1 : 1) * Integer.signum(against.applyAsInt(boxed(position)));
    return sign < 0 || (sign == 0 && inclusive);
  }

  private Object boxed(int position) {
    return requireNonNull(key.key(rows.get(key.column(), position)));
  }

  private Page pageOf(int position) {
    int number = position >>> PAGE_BITS;
    if (page.number != number) {
      Page cached = cache[number % CACHED_PAGES];
      page = cached != null && cached.number == number ? cached : load(number);
    }
    return page;
  }

  private Page load(int number) {
    int from = number << PAGE_BITS;
    int count = Math.min(PAGE_MASK + 1, rows.size() - from);
    long[] words = reader.read(rows.column(key.column(), from, count), Batch.ALL, count);
    Page loaded =
        new Page(
            number,
            Arrays.copyOf(words, count),
            Arrays.copyOf(reader.nulls(), count),
            reader.isExact());
    cache[number % CACHED_PAGES] = loaded;
    return loaded;
  }
}
