package dev.sieve.runtime.join;

import java.util.function.LongConsumer;

/** One bit for each integer of a range. The range is whole words, so a copy needs no shifts. */
final class KeyBitmap {
  private final long min;
  private final long span;

  /** The last word stays zero, and answers for every value outside the range. */
  private final long[] words;

  /** Creates an empty bitmap that covers at least this range. */
  KeyBitmap(KeyRange keys) {
    KeyRange range = keys.inWholeWords();
    this.min = range.min();
    this.span = range.span();
    this.words = new long[(int) (span / Long.SIZE) + 1];
  }

  static long bytes(KeyRange keys) {
    return keys.inWholeWords().span() / Byte.SIZE;
  }

  KeyRange range() {
    return new KeyRange(min, span);
  }

  /** Sets the bit of a key within the range. Returns 1 if it was clear, and else 0. */
  int add(long key) {
    int index = (int) ((key - min) >>> 6);
    long word = words[index];
    words[index] = word | 1L << key;
    return (int) (~word >>> key & 1);
  }

  /** Fills an empty bitmap with the keys of another, all of which it covers. */
  void copy(KeyBitmap from) {
    KeyRange both = range().overlap(from.range());
    System.arraycopy(
        from.words,
        (int) ((both.min() - from.min) / Long.SIZE),
        words,
        (int) ((both.min() - min) / Long.SIZE),
        (int) (both.span() / Long.SIZE));
  }

  /** Writes the bit of each value, or 0 if it is outside the range. */
  void test(long[] values, int count, byte[] found) {
    long[] bits = words;
    long start = min;
    int last = bits.length - 1;
    for (int i = 0; i < count; i++) {
      long offset = values[i] - start;
      long beyond = (offset >>> 6) - last;
      found[i] = (byte) (bits[last + (int) (beyond & beyond >> 63)] >>> offset & 1);
    }
  }

  void forEach(LongConsumer consumer) {
    for (int index = 0; index < words.length; index++) {
      for (long rest = words[index]; rest != 0; rest &= rest - 1) {
        consumer.accept(min + (long) index * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
  }
}
