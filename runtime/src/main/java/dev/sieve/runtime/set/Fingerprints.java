package dev.sieve.runtime.set;

/**
 * One bit per fingerprint, which turns away nearly all keys that are not members before anything is
 * compared. Its owner fills it while it is being built, and only reads it afterwards. Fingerprints
 * crafted to collide gain nothing but a comparison each.
 */
final class Fingerprints {
  /** About one miss in this many passes. */
  private static final int BITS_PER_MEMBER = 32;

  /** A small set can afford a much finer screen: this is 2 KiB. */
  private static final int MIN_BITS = 1 << 14;

  private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

  private final long[] words;
  private final int shift;

  Fingerprints(int members) {
    int bits = Bits.log2Ceiling(Math.max(MIN_BITS, (long) members * BITS_PER_MEMBER));
    words = new long[(int) ((1L << bits) / Long.SIZE)];
    shift = Long.SIZE - bits;
  }

  void add(long fingerprint) {
    long bit = bit(fingerprint);
    words[(int) (bit >>> 6)] |= 1L << bit;
  }

  /** Returns 0 if no member has this fingerprint, and 1 if one may. */
  long passes(long fingerprint) {
    long bit = bit(fingerprint);
    return (words[(int) (bit >>> 6) & (words.length - 1)] >>> bit) & 1;
  }

  private long bit(long fingerprint) {
    return (fingerprint * SCRAMBLE) >>> shift;
  }

  long bytes() {
    return Footprint.of(words);
  }
}
