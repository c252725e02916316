package dev.sieve.runtime.set;

import java.util.List;

/** A set of binaries or UTF-8 strings, tested where they lie in a buffer. */
public sealed interface BytesSet extends KeySet permits ShortBytesSet, WordSet {
  /** Builds a set of copies of the values, which may repeat. */
  static BytesSet of(List<byte[]> values) {
    return values.stream().allMatch(value -> value.length <= ShortBytesSet.MAX_LENGTH)
        ? ShortBytesSet.of(values)
        : new WordSet(values);
  }

  /**
   * Sets each of the first {@code count} hits to 1 if its key is a member, and otherwise to 0. Key
   * {@code i} is {@code data[starts[i]..ends[i])}. Keys are read as words, so {@code data} must go
   * on for 8 bytes, of any value, after the end of each.
   */
  void test(byte[] data, int[] starts, int[] ends, int count, byte[] hits);

  /** Writes a code for each key, given as for {@link #test}. A member's is that of no other key. */
  void encode(byte[] data, int[] starts, int[] ends, int count, long[] codes);
}
