package dev.sieve.runtime.scan.parquet.page;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.function.IntUnaryOperator;

/**
 * Values of any length in a page. Value {@code i} runs from {@code offsets[i] + gap} to {@code
 * offsets[i + 1]}.
 *
 * @param gap the bytes of the length that stands before each
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ByteArrays(byte[] data, int[] offsets, int gap, int longest) {
  /** Values that each follow their length. */
  static ByteArrays plain(PageBytes bytes, int count, PageMemory memory) {
    checkArgument(count <= bytes.length() / Integer.BYTES, "too few bytes for %s values", count);
    byte[] data = bytes.data();
    int[] offsets = memory.newInts(count + 1L);
    int end = bytes.end();
    int at = bytes.start();
    int longest = 0;
    for (int i = 0; i < count; i++) {
      offsets[i] = at;
      int length = (int) PageBytes.INTS.get(data, at);
      at += Integer.BYTES;
      if (length < 0 || length > end - at) {
        throw new IllegalArgumentException("a value of " + length + " bytes is outside its page");
      }
      at += length;
      longest = Math.max(longest, length);
    }
    offsets[count] = at;
    return new ByteArrays(data, offsets, Integer.BYTES, longest);
  }

  /** Values that lie end to end. */
  static ByteArrays ofLengths(
      PageBytes bytes, int count, IntUnaryOperator lengths, PageMemory memory) {
    int[] offsets = memory.newInts(count + 1L);
    offsets[0] = bytes.start();
    int longest = 0;
    for (int i = 0; i < count; i++) {
      int length = lengths.applyAsInt(i);
      checkArgument(
          length >= 0 && length <= bytes.end() - offsets[i],
          "a value of %s bytes is outside its page",
          length);
      offsets[i + 1] = offsets[i] + length;
      longest = Math.max(longest, length);
    }
    return new ByteArrays(bytes.data(), offsets, 0, longest);
  }

  int count() {
    return offsets.length - 1;
  }

  int start(int index) {
    return offsets[index] + gap;
  }

  int length(int index) {
    return offsets[index + 1] - offsets[index] - gap;
  }
}
