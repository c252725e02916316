package dev.sieve.runtime.set;

import com.google.common.math.IntMath;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.function.LongConsumer;

/** One bit for each integer of a range. The range is whole words, so a copy needs no shifts. */
public final class KeyBitmap {
  /**
   * A small bitmap is padded to a power of two of words, which is faster to test. The padding is
   * too little to count.
   */
  private static final int MAX_PADDED_WORDS = 1 << 14;

  private final long min;
  private final long span;

  /** The last word stays zero, and answers for every value outside the range. */
  private final long[] words;

  /** Creates an empty bitmap that covers at least this range. */
  public KeyBitmap(KeyRange keys) {
    KeyRange range = keys.inWholeWords();
    this.min = range.min();
    this.span = range.span();
    int needed = (int) (span / Long.SIZE) + 1;
    this.words = new long[needed <= MAX_PADDED_WORDS ? IntMath.ceilingPowerOfTwo(needed) : needed];
  }

  public static long bytes(KeyRange keys) {
    return keys.inWholeWords().span() / Byte.SIZE;
  }

  public KeyRange range() {
    return new KeyRange(min, span);
  }

  /** Sets the bit of a key within the range. */
  public void add(long key) {
    words[(int) ((key - min) >>> 6)] |= 1L << key;
  }

  /** Sets the bits of some keys within the range, and counts those that were clear. */
  public int addAll(long[] keys, int count) {
    int added = 0;
    for (int i = 0; i < count; ) {
      // Sorted keys fill a word in a register, and do not each wait for the last one's store.
      long block = keys[i] >> 6;
      long bits = 0;
      do {
        bits |= 1L << keys[i++];
      } while (i < count && keys[i] >> 6 == block);
      int index = (int) (((block << 6) - min) >>> 6);
      added += Long.bitCount(bits & ~words[index]);
      words[index] |= bits;
    }
    return added;
  }

  /** Sets the bits of all these keys but the zeros, which may be outside the range. */
  public void addUnlessZero(long[] keys) {
    long[] bits = words;
    // A zero adds nothing to some word. If that were always the same one, each would wait for the
    // last.
    int anyWord = Integer.highestOneBit(bits.length) - 1;
    for (int i = 0; i < keys.length; i++) {
      long key = keys[i];
      long taken = (key | -key) >> 63;
      int index = (int) ((((key - min) >>> 6) & taken) | (i & anyWord & ~taken));
      bits[index] |= (1L << key) & taken;
    }
  }

  /** Fills an empty bitmap with the keys of another, all of which it covers. */
  public void copy(KeyBitmap from) {
    KeyRange both = range().overlap(from.range());
    System.arraycopy(
        from.words,
        (int) ((both.min() - from.min) / Long.SIZE),
        words,
        (int) ((both.min() - min) / Long.SIZE),
        (int) (both.span() / Long.SIZE));
  }

  public boolean contains(long key) {
    long word = (key - min) >>> 6;
    return word < words.length && (words[(int) word] >>> key & 1) != 0;
  }

  /** Writes the bit of each value, or 0 if it is outside the range. */
  public void test(long[] values, int count, byte[] found) {
    if (isPadded()) {
      testMasked(values, count, found);
      return;
    }
    long[] bits = words;
    long start = min;
    int last = bits.length - 1;
    for (int i = 0; i < count; i++) {
      long offset = values[i] - start;
      long beyond = (offset >>> 6) - last;
      found[i] = (byte) (bits[last + (int) (beyond & beyond >> 63)] >>> offset & 1);
    }
  }

  /** The same for a buffer of ints or longs, if the bitmap {@link #isPadded}. */
  public void testMasked(Buffer values, int count, byte[] found) {
    if (values instanceof IntBuffer ints) {
      testInts(ints, count, found);
    } else {
      testLongs((LongBuffer) values, count, found);
    }
  }

  private void testInts(IntBuffer values, int count, byte[] found) {
    long[] bits = words;
    long start = min;
    for (int i = 0; i < count; i++) {
      found[i] = maskedBit(bits, values.get(i) - start);
    }
  }

  private void testLongs(LongBuffer values, int count, byte[] found) {
    long[] bits = words;
    long start = min;
    for (int i = 0; i < count; i++) {
      found[i] = maskedBit(bits, values.get(i) - start);
    }
  }

  private static byte maskedBit(long[] bits, long offset) {
    long word = offset >>> 6;
    long inRange = (word - bits.length) >>> 63;
    return (byte) ((bits[(int) word & (bits.length - 1)] >>> offset) & inRange);
  }

  /** Whether it has a power of two of words. */
  public boolean isPadded() {
    return Integer.bitCount(words.length) == 1;
  }

  /** For each word, the number of bits that are set before it. The last is the number of keys. */
  public int[] ranks() {
    int[] ranks = new int[words.length];
    for (int i = 1; i < ranks.length; i++) {
      ranks[i] = ranks[i - 1] + Long.bitCount(words[i - 1]);
    }
    return ranks;
  }

  /** Writes the number of keys below each value, or -1 if it is no key. */
  public void rank(long[] values, int count, int[] ranks, int[] into) {
    if (isPadded()) {
      rankMasked(values, count, ranks, into);
      return;
    }
    long[] bits = words;
    long start = min;
    int last = bits.length - 1;
    for (int i = 0; i < count; i++) {
      long offset = values[i] - start;
      long beyond = (offset >>> 6) - last;
      int index = last + (int) (beyond & beyond >> 63);
      // The value's bit becomes the sign, with the bits of the lesser keys after it.
      long upTo = bits[index] << ~offset;
      into[i] = (ranks[index] + Long.bitCount(upTo) - 1) | (int) ~(upTo >> 63);
    }
  }

  /** With a power of two of words, an index is masked and needs no check, which halves the time. */
  private void testMasked(long[] values, int count, byte[] found) {
    long[] bits = words;
    long start = min;
    for (int i = 0; i < count; i++) {
      found[i] = maskedBit(bits, values[i] - start);
    }
  }

  private void rankMasked(long[] values, int count, int[] ranks, int[] into) {
    long[] bits = words;
    long start = min;
    for (int i = 0; i < count; i++) {
      long offset = values[i] - start;
      long word = offset >>> 6;
      long upTo = bits[(int) word & (bits.length - 1)] << ~offset;
      int absent = (int) ~((upTo & (word - bits.length)) >> 63);
      into[i] = (ranks[(int) word & (ranks.length - 1)] + Long.bitCount(upTo) - 1) | absent;
    }
  }

  public void forEach(LongConsumer consumer) {
    for (int index = 0; index < words.length; index++) {
      for (long rest = words[index]; rest != 0; rest &= rest - 1) {
        consumer.accept(min + (long) index * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
  }
}
