package dev.sieve.runtime.set;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Members of up to seven bytes, as most codes and flags are. Each is one word, with its length in
 * the top byte, so a set of integers tests them exactly and without a branch.
 */
record ShortBytesSet(LongSet words) implements BytesSet {
  static final int MAX_LENGTH = Long.BYTES - 1;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static ShortBytesSet of(List<byte[]> values) {
    long[] words =
        values.stream()
            .mapToLong(value -> word(Arrays.copyOf(value, Long.BYTES), 0, value.length))
            .toArray();
    return new ShortBytesSet(LongSet.of(words, Long.BYTES, null));
  }

  /** A longer value gives -1, which no member does. */
  private static long word(byte[] data, int start, int length) {
    long bytes = (long) WORD.get(data, start) & ~(-1L << (length * Byte.SIZE));
    return bytes | (long) length << (MAX_LENGTH * Byte.SIZE) | (MAX_LENGTH - length) >> 31;
  }

  @Override
  public void test(byte[] data, int[] starts, int[] ends, int count, byte[] hits) {
    long[] keys = new long[count];
    encode(data, starts, ends, count, keys);
    words.test(keys, count, hits);
  }

  @Override
  public void encode(byte[] data, int[] starts, int[] ends, int count, long[] codes) {
    for (int i = 0; i < count; i++) {
      codes[i] = word(data, starts[i], ends[i] - starts[i]);
    }
  }

  @Override
  public Strategy strategy() {
    return Strategy.BYTES;
  }

  @Override
  public int size() {
    return words.size();
  }

  @Override
  public long bytes() {
    return words.bytes();
  }
}
