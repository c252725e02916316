package dev.sieve.runtime.aggregate.state;

import com.google.common.math.IntMath;
import dev.sieve.runtime.aggregate.exact.Total;
import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the groups of one table keep: some words, which start at zero, and some objects, which start
 * as null. A group's words lie side by side, so that it costs one cache miss for all its functions.
 *
 * <p>The loops that update a word take a value and a group id for each position of a batch. One
 * thread changes the states. Others may meanwhile read the groups that it leaves alone.
 */
public final class GroupStates {
  /** A page has 1,024 groups, which keeps even wide states below the size of a G1 region. */
  private static final int SHIFT = 10;

  private static final int PAGE = 1 << SHIFT;
  private static final int MASK = PAGE - 1;
  private static final long[][] NO_WORDS = {};
  private static final Object[][] NO_OBJECTS = {};

  /** Whether there is only group 0, whose words a loop can keep in registers. */
  private final boolean single;

  private int words;
  private long[][] pages = NO_WORDS;
  private int capacity;

  /** By slot and page. A page is made for its first value, and most slots never have one. */
  private Object[][][] objects = new Object[0][][];

  private long objectBytes;

  GroupStates(boolean single) {
    this.single = single;
  }

  /** Gives each group some more words, before there are groups, and returns the first. */
  public int newWords(int count) {
    words += count;
    return words - count;
  }

  /** Gives each group an object, before there are groups, and returns its slot. */
  public int newObject() {
    objects = new Object[objects.length + 1][0][];
    return objects.length - 1;
  }

  /** The columns of {@link #copy}: the words, and then the objects. */
  public int width() {
    return words + objects.length;
  }

  /** One word of the states in a batch of {@link #copy}, in an array of its own. */
  public static long[] wordsIn(Batch states, int word) {
    LongVector vector = new LongVector();
    vector.read(states, word);
    return vector.values();
  }

  /** One object of the states in a batch of {@link #copy}. It is {@link Column#NULL} if all are. */
  public Column objectsIn(Batch states, int slot) {
    Column column = states.column(words + slot);
    for (int i = 0; column != Column.NULL && i < states.size(); i++) {
      if (column.get(states.rows()[i]) != null) {
        return column;
      }
    }
    return Column.NULL;
  }

  /** The heap that the states take once there are this many groups. */
  public long bytes(int groups) {
    return (long) Math.max(capacity, capacityFor(groups)) * words * Long.BYTES + objectBytes;
  }

  /** The part of those bytes that is objects. */
  public long boxedBytes() {
    return objectBytes;
  }

  public void grow(int groups) {
    if (groups <= capacity) {
      return;
    }
    int wanted = capacityFor(groups);
    int count = (wanted + MASK) >>> SHIFT;
    if (pages.length < count) {
      pages = Arrays.copyOf(pages, Math.max(count, 2 * pages.length));
      Arrays.setAll(objects, slot -> Arrays.copyOf(objects[slot], pages.length));
    }
    int rows = Math.min(wanted, PAGE);
    for (int page = capacity >>> SHIFT; page < count; page++) {
      pages[page] =
          pages[page] == null ? new long[rows * words] : Arrays.copyOf(pages[page], rows * words);
    }
    for (int slot = 0; capacity < PAGE && slot < objects.length; slot++) {
      Object[] first = objects[slot][0];
      if (first != null) {
        objects[slot][0] = Arrays.copyOf(first, rows);
        objectBytes += (long) (rows - first.length) * ObjectSizes.REFERENCE;
      }
    }
    capacity = wanted;
  }

  /** Lets go of all groups. */
  public void clear() {
    pages = NO_WORDS;
    capacity = 0;
    Arrays.fill(objects, NO_OBJECTS);
    objectBytes = 0;
  }

  /** Makes all groups empty, and room for this many. */
  public void reset(int groups) {
    for (int page = 0; page < (capacity + MASK) >>> SHIFT; page++) {
      Arrays.fill(pages[page], 0);
    }
    if (objectBytes > 0) {
      objects = new Object[objects.length][pages.length][];
      objectBytes = 0;
    }
    grow(groups);
  }

  /** Makes one group empty. */
  public void empty(int id) {
    Arrays.fill(pages[id >>> SHIFT], (id & MASK) * words, ((id & MASK) + 1) * words, 0);
    for (int slot = 0; slot < objects.length; slot++) {
      setObject(slot, id, null);
    }
  }

  public long word(int word, int id) {
    return pages[id >>> SHIFT][(id & MASK) * words + word];
  }

  public void setWord(int word, int id, long value) {
    pages[id >>> SHIFT][(id & MASK) * words + word] = value;
  }

  public @Nullable Object object(int slot, int id) {
    Object[] page = objects[slot][id >>> SHIFT];
    return page == null ? null : page[id & MASK];
  }

  public void setObject(int slot, int id, @Nullable Object value) {
    setObject(slot, id, value, ObjectSizes.of(value) - ObjectSizes.of(object(slot, id)));
  }

  /** The same, for a caller that knows by how many bytes the value exceeds the last. */
  public void setObject(int slot, int id, @Nullable Object value, long grown) {
    if (objects[slot][id >>> SHIFT] == null) {
      if (value == null) {
        return;
      }
      objects[slot][id >>> SHIFT] = new Object[Math.min(capacity, PAGE)];
      objectBytes += (long) Math.min(capacity, PAGE) * ObjectSizes.REFERENCE;
    }
    @Nullable Object[] page = objects[slot][id >>> SHIFT];
    objectBytes += grown;
    page[id & MASK] = value;
  }

  /** Adds to the {@code BigDecimal} in a slot. */
  public void addWide(int slot, int id, BigDecimal value) {
    setObject(slot, id, object(slot, id) instanceof BigDecimal before ? before.add(value) : value);
  }

  /** Adds flags of 0 or 1. */
  public void count(int word, int[] ids, byte[] flags, int count) {
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    if (single) {
      int total = 0;
      for (int i = 0; i < count; i++) {
        total += flags[i];
      }
      all[0][word] += total;
      return;
    }
    for (int i = 0; i < count; i++) {
      pageOf(ids[i], all, only)[(ids[i] & MASK) * stride + word] += flags[i];
    }
  }

  /** Merges counts, which cannot overflow. */
  public void mergeCounts(int word, GroupStates source, int[] from, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      pages[into[i] >>> SHIFT][(into[i] & MASK) * words + word] += source.word(word, from[i]);
    }
  }

  /** Merges the {@code BigDecimal}s in a slot. */
  public void mergeWide(int slot, GroupStates source, int[] from, int[] into, int count) {
    for (int i = 0, n = source.objectBytes == 0 ? 0 : count; i < n; i++) {
      if (source.object(slot, from[i]) instanceof BigDecimal value) {
        addWide(slot, into[i], value);
      }
    }
  }

  /** Adds doubles to the pair of doubles in this word and the next. */
  public void sumDoubles(int word, int[] ids, long[] bits, int count) {
    if (single) {
      double high = Double.longBitsToDouble(pages[0][word]);
      double low = Double.longBitsToDouble(pages[0][word + 1]);
      for (int i = 0; i < count; i++) {
        double value = Double.longBitsToDouble(bits[i]);
        double sum = high + value;
        low += Total.roundingError(high, value, sum);
        high = sum;
      }
      pages[0][word] = Double.doubleToRawLongBits(high);
      pages[0][word + 1] = Double.doubleToRawLongBits(low);
      return;
    }
    long[][] all = pages;
    long[] only = onlyPage();
    int stride = words;
    for (int i = 0; i < count; i++) {
      long[] page = pageOf(ids[i], all, only);
      addPair(page, (ids[i] & MASK) * stride + word, Double.longBitsToDouble(bits[i]), 0);
    }
  }

  /** Adds a pair of doubles to that in this word and the next. */
  public void addPair(int word, int id, double high, double low) {
    addPair(pages[id >>> SHIFT], (id & MASK) * words + word, high, low);
  }

  /** Keeps the greatest value. The word is offset, so that its zero stands for the least long. */
  public void max(int word, int[] ids, long[] values, int count) {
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

  /** Writes the states of some groups as the first {@link #width} columns. */
  public void copy(int[] ids, int count, Column[] into) {
    for (int word = 0; word < words; word++) {
      long[] values = new long[count];
      for (int i = 0; i < count; i++) {
        values[i] = word(word, ids[i]);
      }
      into[word] = new LongColumn(ValueType.LONG, values, null);
    }
    for (int slot = 0; slot < objects.length; slot++) {
      into[words + slot] = objectBytes == 0 ? Column.NULL : copyObjects(slot, ids, count);
    }
  }

  /** States of this layout that have, by position, those of a batch that {@link #copy} made. */
  public GroupStates load(Batch batch) {
    GroupStates loaded = new GroupStates(false);
    loaded.words = words;
    loaded.objects = new Object[objects.length][0][];
    loaded.grow(batch.size());
    LongVector vector = new LongVector();
    for (int word = 0; word < words; word++) {
      vector.read(batch, word);
      for (int i = 0; i < batch.size(); i++) {
        loaded.setWord(word, i, vector.values()[i]);
      }
    }
    for (int slot = 0; slot < objects.length; slot++) {
      Column values = objectsIn(batch, slot);
      for (int i = 0; values != Column.NULL && i < batch.size(); i++) {
        loaded.setObject(slot, i, values.get(batch.rows()[i]));
      }
    }
    return loaded;
  }

  private Column copyObjects(int slot, int[] ids, int count) {
    @Nullable Object[] values = new Object[count];
    boolean any = false;
    for (int i = 0; i < count; i++) {
      values[i] = object(slot, ids[i]);
      any |= values[i] != null;
    }
    return any ? new ValueColumn(values) : Column.NULL;
  }

  private static void addPair(long[] page, int at, double value, double rest) {
    double high = Double.longBitsToDouble(page[at]);
    double sum = high + value;
    page[at] = Double.doubleToRawLongBits(sum);
    page[at + 1] =
        Double.doubleToRawLongBits(
            Double.longBitsToDouble(page[at + 1]) + (Total.roundingError(high, value, sum) + rest));
  }

  boolean isSingle() {
    return single;
  }

  long[][] pages() {
    return pages;
  }

  /** The words of a group. */
  int stride() {
    return words;
  }

  static int offsetOf(int id, int stride) {
    return (id & MASK) * stride;
  }

  long @Nullable [] onlyPage() {
    return capacity <= PAGE ? pages[0] : null;
  }

  /**
   * The compiler makes two loops of one that calls this, and that for few groups is a third faster.
   */
  static long[] pageOf(int id, long[][] all, long @Nullable [] only) {
    return only != null ? only : all[id >>> SHIFT];
  }

  /** The first page doubles until it is whole. */
  private static int capacityFor(int groups) {
    return groups < PAGE ? IntMath.ceilingPowerOfTwo(Math.max(groups, 1)) : (groups + MASK) & ~MASK;
  }
}
