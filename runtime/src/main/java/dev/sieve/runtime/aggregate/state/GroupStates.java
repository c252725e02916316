package dev.sieve.runtime.aggregate.state;

import com.google.common.math.IntMath;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the groups of one table keep: some words, which start at zero, and some objects, which start
 * as null. A group's words lie side by side, so that it costs one cache miss for all its functions.
 *
 * <p>The loops that update a word take a value and a group id for each position of a batch.
 */
final class GroupStates {
  /** A page has 1,024 groups, which keeps even wide states below the size of a G1 region. */
  private static final int SHIFT = 10;

  private static final int PAGE = 1 << SHIFT;
  private static final int MASK = PAGE - 1;

  /** Whether there is only group 0, whose words a loop can keep in registers. */
  private final boolean single;

  private int words;
  private long[][] pages = new long[0][];
  private int capacity;

  /** By slot and page. A slot has no pages until it has a value, and most never have one. */
  private final List<List<Object[]>> objects = new ArrayList<>();

  private long objectBytes;

  GroupStates(boolean single) {
    this.single = single;
  }

  /** Gives each group some more words, before there are groups, and returns the first. */
  int newWords(int count) {
    words += count;
    return words - count;
  }

  int newObject() {
    objects.add(new ArrayList<>());
    return objects.size() - 1;
  }

  /** The columns of {@link #copy}: the words, and then the objects. */
  int width() {
    return words + objects.size();
  }

  Column objectsIn(Batch states, int slot) {
    return states.column(words + slot);
  }

  long bytes(int groups) {
    return (long) Math.max(capacity, capacityFor(groups)) * words * Long.BYTES + objectBytes;
  }

  void grow(int groups) {
    if (groups <= capacity || words == 0) {
      return;
    }
    int wanted = capacityFor(groups);
    int count = (wanted + MASK) >>> SHIFT;
    if (pages.length < count) {
      pages = Arrays.copyOf(pages, Math.max(count, 2 * pages.length));
    }
    int length = Math.min(wanted, PAGE) * words;
    for (int page = capacity >>> SHIFT; page < count; page++) {
      pages[page] = pages[page] == null ? new long[length] : Arrays.copyOf(pages[page], length);
    }
    capacity = wanted;
  }

  void clear() {
    pages = new long[0][];
    capacity = 0;
    objects.forEach(List::clear);
    objectBytes = 0;
  }

  /** Adds one for each position. */
  void count(int word, int[] ids, int count) {
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    if (single) {
      all[0][word] += count;
      return;
    }
    for (int i = 0; i < count; i++) {
      pageOf(ids[i], all, only)[(ids[i] & MASK) * stride + word]++;
    }
  }

  /** Adds flags of 0 or 1. */
  void count(int word, int[] ids, byte[] flags, int count) {
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    for (int i = 0; i < count; i++) {
      pageOf(ids[i], all, only)[(ids[i] & MASK) * stride + word] += flags[i];
    }
  }

  /** Adds counts, which cannot overflow. */
  void count(int word, int[] ids, long[] counts, int count) {
    for (int i = 0; i < count; i++) {
      pages[ids[i] >>> SHIFT][(ids[i] & MASK) * words + word] += counts[i];
    }
  }

  /**
   * Adds unscaled values. A word that would overflow is first moved to the object in {@code wide}.
   */
  void sum(int word, int wide, int scale, int[] ids, long[] values, int count) {
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    int i = 0;
    if (single) {
      long total = all[0][word];
      for (; i < count && !Total.wrapped(total, values[i], total + values[i]); i++) {
        total += values[i];
      }
      all[0][word] = total;
    }
    for (; i < count; i++) {
      long[] page = pageOf(ids[i], all, only);
      int at = (ids[i] & MASK) * stride + word;
      long before = page[at];
      long sum = before + values[i];
      if (Total.wrapped(before, values[i], sum)) {
        addWide(wide, ids[i], BigDecimal.valueOf(before, scale));
        sum = values[i];
      }
      page[at] = sum;
    }
  }

  /** Adds doubles to the pair of doubles in this word and the next. */
  void sumDoubles(int word, int[] ids, long[] bits, int count) {
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    if (single) {
      double high = Double.longBitsToDouble(all[0][word]);
      double low = Double.longBitsToDouble(all[0][word + 1]);
      for (int i = 0; i < count; i++) {
        double value = Double.longBitsToDouble(bits[i]);
        double sum = high + value;
        low += Total.roundingError(high, value, sum);
        high = sum;
      }
      all[0][word] = Double.doubleToRawLongBits(high);
      all[0][word + 1] = Double.doubleToRawLongBits(low);
      return;
    }
    for (int i = 0; i < count; i++) {
      long[] page = pageOf(ids[i], all, only);
      int at = (ids[i] & MASK) * stride + word;
      double high = Double.longBitsToDouble(page[at]);
      double value = Double.longBitsToDouble(bits[i]);
      double sum = high + value;
      page[at] = Double.doubleToRawLongBits(sum);
      page[at + 1] =
          Double.doubleToRawLongBits(
              Double.longBitsToDouble(page[at + 1]) + Total.roundingError(high, value, sum));
    }
  }

  /** Adds doubles that are only rounding errors to the second word of a pair. */
  void addToLow(int word, int[] ids, long[] bits, int count) {
    for (int i = 0; i < count; i++) {
      long[] page = pages[ids[i] >>> SHIFT];
      int at = (ids[i] & MASK) * words + word + 1;
      page[at] =
          Double.doubleToRawLongBits(
              Double.longBitsToDouble(page[at]) + Double.longBitsToDouble(bits[i]));
    }
  }

  /** Keeps the greatest value. The word is offset, so that its zero stands for the least long. */
  void max(int word, int[] ids, long[] values, int count) {
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    if (single) {
      long best = all[0][word] ^ Long.MIN_VALUE;
      for (int i = 0; i < count; i++) {
        best = Math.max(best, values[i]);
      }
      all[0][word] = best ^ Long.MIN_VALUE;
      return;
    }
    for (int i = 0; i < count; i++) {
      long[] page = pageOf(ids[i], all, only);
      int at = (ids[i] & MASK) * stride + word;
      page[at] = Math.max(page[at] ^ Long.MIN_VALUE, values[i]) ^ Long.MIN_VALUE;
    }
  }

  void addWide(int slot, int id, BigDecimal value) {
    set(slot, id, get(slot, id) instanceof BigDecimal before ? before.add(value) : value);
  }

  @Nullable Object get(int slot, int id) {
    List<Object[]> slotPages = objects.get(slot);
    return id >>> SHIFT < slotPages.size() ? slotPages.get(id >>> SHIFT)[id & MASK] : null;
  }

  void set(int slot, int id, Object value) {
    List<Object[]> slotPages = objects.get(slot);
    while (slotPages.size() <= id >>> SHIFT) {
      slotPages.add(new Object[single ? 1 : PAGE]);
      objectBytes += (single ? 1L : PAGE) * ObjectSizes.REFERENCE;
    }
    Object[] page = slotPages.get(id >>> SHIFT);
    objectBytes += ObjectSizes.of(value) - ObjectSizes.of(page[id & MASK]);
    page[id & MASK] = value;
  }

  /** Writes the states of consecutive groups as the first {@link #width} columns. */
  void copy(int from, int count, Column[] into) {
    for (int word = 0; word < words; word++) {
      long[] values = new long[count];
      for (int i = 0, id = from; i < count; i++, id++) {
        values[i] = pages[id >>> SHIFT][(id & MASK) * words + word];
      }
      into[word] = new LongColumn(ValueType.LONG, values, null);
    }
    for (int slot = 0; slot < objects.size(); slot++) {
      into[words + slot] =
          objects.get(slot).isEmpty() ? Column.NULL : copyObjects(slot, from, count);
    }
  }

  private Column copyObjects(int slot, int from, int count) {
    @Nullable Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      values[i] = get(slot, from + i);
    }
    return new ValueColumn(values);
  }

  private long @Nullable [] onlyPage() {
    return capacity <= PAGE ? pages[0] : null;
  }

  /**
   * The compiler makes two loops of one that calls this, and that for few groups is a third faster.
   */
  private static long[] pageOf(int id, long[][] all, long @Nullable [] only) {
    return only != null ? only : all[id >>> SHIFT];
  }

  /** The first page doubles until it is whole. */
  private static int capacityFor(int groups) {
    return groups < PAGE ? IntMath.ceilingPowerOfTwo(Math.max(groups, 1)) : (groups + MASK) & ~MASK;
  }
}
