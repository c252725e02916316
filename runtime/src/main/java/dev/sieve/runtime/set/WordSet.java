package dev.sieve.runtime.set;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Holds each member as its length, its first word and its last word. Those three turn away most
 * misses by their {@link Fingerprints}, and are the whole value up to 16 bytes. Only a longer key
 * that passes is read in full.
 *
 * <p>The table probes linearly on a hash of all the bytes, since long members may differ only in
 * the middle. The seeds are random, so no list can be crafted to collide.
 */
final class WordSet implements BytesSet {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The longest value that its first and last words cover. */
  private static final int SHORT = 2 * Long.BYTES;

  /**
   * For each length up to a word, the bits of a word that belong to the value. The array's length
   * is a power of two, so that a masked index needs no check.
   */
  private static final long[] MASKS =
      IntStream.range(0, 16)
          .mapToLong(n -> n < Long.BYTES ? (1L << (Byte.SIZE * n)) - 1 : -1)
          .toArray();

  /** Fewer members than this say too little about how the keys end. */
  private static final int MIN_TAILS = 4;

  private static final byte[] NO_BYTES = {};

  /** A member. Its {@code middle} is what the two words leave out. */
  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared as a record.
  private record Entry(int length, long head, long tail, byte[] middle) {}

  private final long headSeed;
  private final long tailSeed;
  private final Fingerprints fingerprints;

  /** Whether the last word tells most members apart, so that a key's fingerprint needs no other. */
  private final boolean byTail;

  private final Entry[] table;
  private final int size;
  private final long bytes;

  WordSet(List<byte[]> values) {
    this(values, ThreadLocalRandom.current().nextLong(), ThreadLocalRandom.current().nextLong());
  }

  WordSet(List<byte[]> values, long headSeed, long tailSeed) {
    this.headSeed = headSeed;
    this.tailSeed = tailSeed;
    fingerprints = new Fingerprints(values.size());
    table = new Entry[1 << Bits.log2Ceiling(Math.max(1024, 3L * values.size()))];
    int distinct = 0;
    long retained = fingerprints.bytes() + (long) Integer.BYTES * table.length;
    for (byte[] value : values) {
      if (add(Arrays.copyOf(value, value.length + Long.BYTES), value.length)) {
        distinct++;
        retained += Footprint.OBJECT + 8 + (value.length > SHORT ? value.length : 0);
      }
    }
    List<Entry> members = Arrays.stream(table).filter(Objects::nonNull).toList();
    byTail =
        members.stream().mapToLong(m -> fingerprint(m.length, 0, m.tail)).distinct().count()
            >= Math.max(MIN_TAILS, distinct * 0.9);
    members.forEach(m -> fingerprints.add(fingerprint(m.length, byTail ? 0 : m.head, m.tail)));
    size = distinct;
    bytes = retained;
  }

  private boolean add(byte[] data, int length) {
    int slot = find(data, 0, length);
    if (table[slot] != null) {
      return false;
    }
    long head = head(data, 0, length);
    long tail = tail(data, 0, length);
    byte[] middle =
        length > SHORT ? Arrays.copyOfRange(data, Long.BYTES, length - Long.BYTES) : NO_BYTES;
    table[slot] = new Entry(length, head, tail, middle);

    return true;
  }

  /** Screens 64 keys without a branch on the outcome, then looks up the few that passed. */
  @Override
  public void test(byte[] data, int[] starts, int[] ends, int count, byte[] hits) {
    Arrays.fill(hits, 0, count, (byte) 0);
    for (int from = 0; from < count; from += Long.SIZE) {
      long passed = candidates(data, starts, ends, from, count);
      for (; passed != 0; passed &= passed - 1) {
        int i = from + Long.numberOfTrailingZeros(passed);
        hits[i] = (byte) (table[find(data, starts[i], ends[i] - starts[i])] != null ? 1 : 0);
      }
    }
  }

  /** A member's code is its slot. Another key gets -1, or a slot that is free. */
  @Override
  public void encode(byte[] data, int[] starts, int[] ends, int count, long[] codes) {
    Arrays.fill(codes, 0, count, -1);
    for (int from = 0; from < count; from += Long.SIZE) {
      for (long passed = candidates(data, starts, ends, from, count);
          passed != 0;
          passed &= passed - 1) {
        int i = from + Long.numberOfTrailingZeros(passed);
        codes[i] = find(data, starts[i], ends[i] - starts[i]);
      }
    }
  }

  /** A bit for each of the next 64 keys, which is set if a member has its fingerprint. */
  private long candidates(byte[] data, int[] starts, int[] ends, int from, int count) {
    int to = Math.min(count, from + Long.SIZE);
    return byTail
        ? screenTails(data, starts, ends, from, to)
        : screen(data, starts, ends, from, to);
  }

  private long screen(byte[] data, int[] starts, int[] ends, int from, int to) {
    long passed = 0;
    for (int i = from; i < to; i++) {
      int start = starts[i];
      int length = ends[i] - start;
      long fingerprint = fingerprint(length, head(data, start, length), tail(data, start, length));
      passed |= fingerprints.passes(fingerprint) << i;
    }
    return passed;
  }

  private long screenTails(byte[] data, int[] starts, int[] ends, int from, int to) {
    long passed = 0;
    for (int i = from; i < to; i++) {
      int length = ends[i] - starts[i];
      passed |= fingerprints.passes(fingerprint(length, 0, tail(data, starts[i], length))) << i;
    }
    return passed;
  }

  /** Returns the slot that holds the key, or else the free slot where it would go. */
  private int find(byte[] data, int start, int length) {
    long head = head(data, start, length);
    long tail = tail(data, start, length);
    long hash = Bits.mix(head ^ headSeed, tail ^ tailSeed) + length * headSeed;
    int middleStart = start + Long.BYTES;
    int middleEnd = start + length - Long.BYTES;
    for (int at = middleStart; at < middleEnd; at += Long.BYTES) {
      hash = Bits.mix(word(data, at) ^ headSeed, hash ^ tailSeed);
    }
    for (int probe = (int) (hash ^ (hash >>> 32)); ; probe++) {
      int slot = probe & (table.length - 1);
      Entry entry = table[slot];
      if (entry == null
          || (entry.head == head
              && entry.tail == tail
              && entry.length == length
              && (length <= SHORT
                  || Arrays.equals(
                      entry.middle, 0, length - SHORT, data, middleStart, middleEnd)))) {
        return slot;
      }
    }
  }

  /** The rotation keeps the words apart when they overlap, and costs less than a hash. */
  private static long fingerprint(int length, long head, long tail) {
    return head + Long.rotateLeft(tail, 29) + length;
  }

  private static long head(byte[] data, int start, int length) {
    return word(data, start) & MASKS[(length - excess(length)) & (MASKS.length - 1)];
  }

  /** The last word overlaps the first, or is the first, in a value of under 16 bytes. */
  private static long tail(byte[] data, int start, int length) {
    return head(data, start + excess(length), length);
  }

  /** The bytes beyond the first word. Written with {@code Math.max}, this may become a branch. */
  private static int excess(int length) {
    int excess = length - Long.BYTES;
    return excess & ~(excess >> 31);
  }

  private static long word(byte[] data, int at) {
    return (long) WORD.get(data, at);
  }

  @Override
  public Strategy strategy() {
    return Strategy.BYTES;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes() {
    return bytes;
  }
}
