package dev.sieve.runtime.aggregate.state;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.aggregate.exact.Total;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Adds the longs of a batch to words of their groups. A row waits for the last one of its group to
 * be stored, and for its group to come into the cache. So the sums of a batch are gathered, and run
 * three to a loop, which wait together.
 */
public final class WordSums {
  /** The values of a count. */
  static final long[] ONES = LongStream.generate(() -> 1).limit(Settings.MAX_BATCH_SIZE).toArray();

  /**
   * A word that would overflow is first moved to the {@code BigDecimal} in the slot {@code wide}.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Sum(int word, int wide, int scale, long[] values) {}

  private final GroupStates states;
  private final List<Sum> pending = new ArrayList<>();

  WordSums(GroupStates states) {
    this.states = states;
  }

  /**
   * Adds unscaled values, which must stay as they are until all accumulators have had the batch.
   */
  public void add(int word, int wide, int scale, long[] values) {
    pending.add(new Sum(word, wide, scale, values));
  }

  void run(int[] ids, int count) {
    for (int from = 0, left = pending.size(); left > 0; ) {
      int together = states.isSingle() ? 1 : left == 4 ? 2 : Math.min(left, 3);
      List<Sum> sums = pending.subList(from, from + together);
      if (addUnchecked(sums, ids, count) < 0) {
        sums.forEach(sum -> addAgain(sum, ids, count));
      }
      from += together;
      left -= together;
    }
    pending.clear();
  }

  /** Returns a negative number if a word has wrapped around. */
  private long addUnchecked(List<Sum> sums, int[] ids, int count) {
    return switch (sums.size()) {
      case 1 -> states.isSingle() ? addToOnly(sums.get(0), count) : addOne(sums.get(0), ids, count);
      case 2 -> addTwo(sums.get(0), sums.get(1), ids, count);
      default -> addThree(sums.get(0), sums.get(1), sums.get(2), ids, count);
    };
  }

  private long addToOnly(Sum a, int count) {
    long[] values = a.values;
    long total = states.word(a.word, 0);
    long wrapped = 0;
    if (values == ONES) {
      total += count;
    } else {
      for (int i = 0; i < count; i++) {
        long sum = total + values[i];
        wrapped |= (total ^ sum) & (values[i] ^ sum);
        total = sum;
      }
    }
    states.setWord(a.word, 0, total);
    return wrapped;
  }

  private long addOne(Sum a, int[] ids, int count) {
    long[][] pages = states.pages();
    long[] only = states.onlyPage();
    int stride = states.stride();
    int word = a.word;
    long[] values = a.values;
    long wrapped = 0;
    for (int i = 0; i < count; i++) {
      wrapped |=
          add(
              GroupStates.pageOf(ids[i], pages, only),
              GroupStates.offsetOf(ids[i], stride) + word,
              values[i]);
    }
    return wrapped;
  }

  private long addTwo(Sum a, Sum b, int[] ids, int count) {
    long[][] pages = states.pages();
    long[] only = states.onlyPage();
    int stride = states.stride();
    int wordA = a.word;
    int wordB = b.word;
    long[] valuesA = a.values;
    long[] valuesB = b.values;
    long wrapped = 0;
    for (int i = 0; i < count; i++) {
      long[] page = GroupStates.pageOf(ids[i], pages, only);
      int at = GroupStates.offsetOf(ids[i], stride);
      wrapped |= add(page, at + wordA, valuesA[i]) | add(page, at + wordB, valuesB[i]);
    }
    return wrapped;
  }

  private long addThree(Sum a, Sum b, Sum c, int[] ids, int count) {
    long[][] pages = states.pages();
    long[] only = states.onlyPage();
    int stride = states.stride();
    int wordA = a.word;
    int wordB = b.word;
    int wordC = c.word;
    long[] valuesA = a.values;
    long[] valuesB = b.values;
    long[] valuesC = c.values;
    long wrapped = 0;
    for (int i = 0; i < count; i++) {
      long[] page = GroupStates.pageOf(ids[i], pages, only);
      int at = GroupStates.offsetOf(ids[i], stride);
      wrapped |=
          add(page, at + wordA, valuesA[i])
              | add(page, at + wordB, valuesB[i])
              | add(page, at + wordC, valuesC[i]);
    }
    return wrapped;
  }

  private static long add(long[] page, int at, long value) {
    long before = page[at];
    long sum = before + value;
    page[at] = sum;
    return (before ^ sum) & (value ^ sum);
  }

  /** Takes the values out again, which undoes any wrapping, and adds them with care. */
  private void addAgain(Sum sum, int[] ids, int count) {
    for (int i = 0; i < count; i++) {
      states.setWord(sum.word, ids[i], states.word(sum.word, ids[i]) - sum.values[i]);
    }
    for (int i = 0; i < count; i++) {
      long before = states.word(sum.word, ids[i]);
      if (Total.wrapped(before, sum.values[i], before + sum.values[i])) {
        states.addWide(sum.wide, ids[i], BigDecimal.valueOf(before, sum.scale));
        before = 0;
      }
      states.setWord(sum.word, ids[i], before + sum.values[i]);
    }
  }
}
