package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Numbers the distinct arguments that one stream has seen, from 1 on in the order of their coming.
 * They are all integers or all strings. It is a cache of bounded size, which no budget counts.
 */
final class DistinctArguments {
  /** The id of NULL, which is never added. */
  static final int NULL = 0;

  /** An argument is looked for in this many slots, so that no input can make a search long. */
  private static final int MAX_PROBES = 32;

  private static final long MIX = 0x9E37_79B9_7F4A_7C15L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private int[] slots = new int[64];

  /** By id: an integer, or the hash of a string. */
  private long[] words = new long[32];

  /** The string of an id ends here in {@link #text}, and starts where the one before it ends. */
  private int[] ends = new int[32];

  private byte[] text = new byte[0];
  private int next = 1;

  /** The id that the next new argument will get. */
  int next() {
    return next;
  }

  int textBytes() {
    return ends[next - 1];
  }

  int idOf(long word) {
    int mask = slots.length - 1;
    int slot = slotOf(word);
    for (int probe = 0; probe < MAX_PROBES && slots[slot] != 0; probe++) {
      if (words[slots[slot]] == word) {
        return slots[slot];
      }
      slot = (slot + 1) & mask;
    }
    return add(slot, word, 0);
  }

  int idOf(BytesVector strings, int i) {
    byte[] data = strings.data();
    int start = strings.starts()[i];
    int end = strings.ends()[i];
    long hash = hash(data, start, end);
    int mask = slots.length - 1;
    int slot = slotOf(hash);
    for (int probe = 0; probe < MAX_PROBES && slots[slot] != 0; probe++) {
      int id = slots[slot];
      if (words[id] == hash && Arrays.equals(text, ends[id - 1], ends[id], data, start, end)) {
        return id;
      }
      slot = (slot + 1) & mask;
    }
    int used = textBytes();
    if (text.length < used + end - start) {
      text = Arrays.copyOf(text, Math.max(2 * used, used + end - start));
    }
    System.arraycopy(data, start, text, used, end - start);
    return add(slot, hash, end - start);
  }

  private int add(int slot, long word, int length) {
    int id = next++;
    slots[slot] = id;
    words[id] = word;
    ends[id] = ends[id - 1] + length;
    if (next == words.length) {
      grow();
    }
    return id;
  }

  private void grow() {
    words = Arrays.copyOf(words, 2 * next);
    ends = Arrays.copyOf(ends, 2 * next);
    slots = new int[4 * next];
    for (int id = 1; id < next; id++) {
      int slot = slotOf(words[id]);
      for (int probe = 0; probe < MAX_PROBES && slots[slot] != 0; probe++) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = id;
    }
  }

  private int slotOf(long word) {
    return (int) ((word * MIX) >>> 40) & (slots.length - 1);
  }

  private static long hash(byte[] data, int start, int end) {
    long hash = (long) end - start;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) WORDS.get(data, at)) * MIX, 29);
    }
    long rest = (long) WORDS.get(data, at) & ((1L << (Byte.SIZE * (end - at))) - 1);
    return Long.rotateLeft((hash ^ rest) * MIX, 29);
  }
}
