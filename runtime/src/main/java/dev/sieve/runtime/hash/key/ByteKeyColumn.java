package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;

/** Stored keys that are bytes, end to end in one array. They are read a machine word at a time. */
final class ByteKeyColumn implements KeyColumn {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

  private byte[] data = new byte[64];

  /** Entry {@code e} runs from {@code ends[e - 1]} to {@code ends[e]}. */
  private int[] ends = new int[1];

  private int used;
  private int nullCount;
  private final BitSet nulls = new BitSet();

  @Override
  public void hash(KeyHash hash, Vector keys, int[] positions, int count, long[] hashes) {
    BytesVector bytes = (BytesVector) keys;
    byte[] from = bytes.data();
    int[] starts = bytes.starts();
    int[] stops = bytes.ends();
    byte[] isNull = keys.nulls();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      hashes[i] =
          isNull[i] != 0
              ? hash.add(hashes[i], NULL_WORD)
              : add(hash, hashes[i], from, starts[i], stops[i]);
    }
  }

  @Override
  public long hashEntry(KeyHash hash, long running, int entry) {
    return nulls.get(entry)
        ? hash.add(running, NULL_WORD)
        : add(hash, running, data, ends[entry - 1], ends[entry]);
  }

  @Override
  public boolean equal(Vector keys, int position, int entry) {
    boolean entryIsNull = nullCount > 0 && nulls.get(entry);
    if (keys.nulls()[position] != 0 || entryIsNull) {
      return keys.nulls()[position] != 0 && entryIsNull;
    }
    BytesVector bytes = (BytesVector) keys;
    return equal(bytes.data(), bytes.starts()[position], bytes.ends()[position], entry);
  }

  private boolean equal(byte[] other, int at, int end, int entry) {
    int start = ends[entry - 1];
    int length = ends[entry] - start;
    if (end - at != length) {
      return false;
    }
    byte[] own = data;
    long difference = 0;
    int done = 0;
    for (; length - done > Long.BYTES; done += Long.BYTES) {
      difference |= word(own, start + done) ^ word(other, at + done);
    }
    return (difference | first(word(own, start + done) ^ word(other, at + done), length - done))
        == 0;
  }

  @Override
  public void compare(
      Vector keys, int[] positions, int[] entries, int count, long[] fetched, int[] ids) {
    for (int j = 0; j < count; j++) {
      fetched[j] = ends[entries[j] - 1];
    }
    for (int j = 0; j < count; j++) {
      fetched[j] = word(data, (int) fetched[j]);
    }
    BytesVector bytes = (BytesVector) keys;
    boolean plain = nullCount == 0 && !keys.hasNulls();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      if (!(plain
          ? equal(bytes.data(), bytes.starts()[i], bytes.ends()[i], entries[j])
          : equal(keys, i, entries[j]))) {
        ids[positions[j]] = -1;
      }
    }
  }

  @Override
  public void set(int entry, Vector keys, int position) {
    int start = ends[entry - 1];
    ends[entry] = start;
    if (keys.nulls()[position] != 0) {
      nulls.set(entry);
      nullCount++;
      return;
    }
    BytesVector bytes = (BytesVector) keys;
    int length = bytes.ends()[position] - bytes.starts()[position];
    long needed = (long) start + length + BytesVector.SLACK;
    if (needed > MAX_BYTES) {
      throw new SieveException(
          SieveException.Reason.OUT_OF_MEMORY,
          "A hash table cannot hold more than 2 GiB of distinct string or binary keys");
    }
    if (needed > data.length) {
      data = Arrays.copyOf(data, (int) Math.min(MAX_BYTES, needed * 3 / 2));
    }
    System.arraycopy(bytes.data(), bytes.starts()[position], data, start, length);
    used = start + length;
    ends[entry] = used;
  }

  @Override
  public long growth(Vector keys) {
    BytesVector bytes = (BytesVector) keys;
    long needed = (long) used + BytesVector.SLACK;
    for (int i = 0, n = keys.size(); i < n; i++) {
      needed += bytes.ends()[i] - bytes.starts()[i];
    }
    // No budget grants this much, so a table that has reached the size of an array spills.
    return needed <= data.length ? 0 : needed > MAX_BYTES ? Long.MAX_VALUE / 1024 : needed * 3 / 2;
  }

  @Override
  public void resize(int capacity) {
    ends = Arrays.copyOf(ends, capacity);
  }

  @Override
  public long bytes(int capacity) {
    return (long) Integer.BYTES * capacity + data.length;
  }

  private static long add(KeyHash hash, long running, byte[] bytes, int start, int end) {
    long result = running + (end - start) * hash.multiplier();
    int at = start;
    for (; end - at > Long.BYTES; at += Long.BYTES) {
      result = hash.add(result, word(bytes, at));
    }
    return hash.add(result, first(word(bytes, at), end - at));
  }

  static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** Keeps the first 0 to 8 bytes of a word. Two shifts, since one of 64 would do nothing. */
  private static long first(long word, int length) {
    return word & ~(-1L << (4 * length) << (4 * length));
  }
}
