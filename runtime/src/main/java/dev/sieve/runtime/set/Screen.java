package dev.sieve.runtime.set;

/**
 * One bit per fingerprint, which turns away nearly all keys that are not members before anything is
 * compared. Its owner fills it while it is being built, and only reads it afterwards.
 */
final class Screen {
  /** At most one miss in this many passes. */
  private static final int BITS_PER_MEMBER = 32;

  /** A small set can afford a much finer screen: this is 2 KiB. */
  private static final int MIN_WORDS = 256;

  private final long[] words;

  Screen(int members) {
    long needed = (long) members * BITS_PER_MEMBER / Long.SIZE;
    words = new long[1 << Bits.log2Ceiling(Math.max(MIN_WORDS, needed))];
  }

  void add(long fingerprint) {
    words[word(fingerprint)] |= 1L << (fingerprint >>> 32);
  }

  /** Returns 0 if no member has this fingerprint, and 1 if one may. */
  long passes(long fingerprint) {
    return (words[word(fingerprint)] >>> (fingerprint >>> 32)) & 1;
  }

  /** Only the upper half of a fingerprint is used, since that is what a multiplication mixes. */
  private int word(long fingerprint) {
    return (int) (fingerprint >>> 38) & (words.length - 1);
  }

  long bytes() {
    return Footprint.of(words);
  }
}
