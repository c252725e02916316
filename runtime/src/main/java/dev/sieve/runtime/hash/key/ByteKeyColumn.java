package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Stored keys that are bytes, end to end in pages. They are read a machine word at a time. One
 * array for all would need twice its size to grow, and in one piece, which a fragmented heap may
 * not have.
 */
final class ByteKeyColumn implements KeyColumn {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int PAGE_BITS = 18;

  /** Below half of G1's smallest region, from which an array takes whole regions. */
  private static final int PAGE_BYTES = 1 << PAGE_BITS;

  /** The length that stands for a key with a page to itself. */
  private static final int WHOLE = PAGE_BYTES / 8;

  private byte[][] pages = {new byte[64]};
  private int pageCount = 1;
  private long pageBytes = pages[0].length;

  /** The page that is being filled, and how much of it is. */
  private int open;

  private int filled;

  /** The page, the offset and the length of each entry. */
  private long[] places = new long[1];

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
    long place = places[entry];
    return nulls.get(entry)
        ? hash.add(running, NULL_WORD)
        : add(hash, running, page(place), offset(place), offset(place) + length(place));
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
    long place = places[entry];
    int start = offset(place);
    int length = length(place);
    if (end - at != length) {
      return false;
    }
    byte[] own = page(place);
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
      fetched[j] = places[entries[j]];
    }
    for (int j = 0; j < count; j++) {
      fetched[j] = word(page(fetched[j]), offset(fetched[j]));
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
    if (keys.nulls()[position] != 0) {
      nulls.set(entry);
      nullCount++;
      return;
    }
    BytesVector bytes = (BytesVector) keys;
    int length = bytes.ends()[position] - bytes.starts()[position];
    long place;
    if (length >= WHOLE) {
      place = (long) addPage(length + BytesVector.SLACK) << (2 * PAGE_BITS) | WHOLE;
    } else {
      if (length + BytesVector.SLACK > pages[open].length - filled) {
        open = addPage((int) Math.min(PAGE_BYTES, pageBytes + length + BytesVector.SLACK));
        filled = 0;
      }
      place = ((long) open << PAGE_BITS | filled) << PAGE_BITS | length;
      filled += length;
    }
    System.arraycopy(bytes.data(), bytes.starts()[position], page(place), offset(place), length);
    places[entry] = place;
  }

  @Override
  public long growth(Vector keys) {
    BytesVector bytes = (BytesVector) keys;
    long needed = BytesVector.SLACK;
    for (int i = 0, n = keys.size(); i < n; i++) {
      needed += bytes.ends()[i] - bytes.starts()[i];
    }
    return needed <= pages[open].length - filled
        ? 0
        : needed + Math.min(PAGE_BYTES, pageBytes + needed);
  }

  @Override
  public void resize(int capacity) {
    places = Arrays.copyOf(places, capacity);
  }

  @Override
  public long bytes(int capacity) {
    return (long) Long.BYTES * capacity + pageBytes;
  }

  private int addPage(int length) {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
    }
    pages[pageCount] = new byte[length];
    pageBytes += length;
    return pageCount++;
  }

  private byte[] page(long place) {
    return pages[(int) (place >>> (2 * PAGE_BITS))];
  }

  private static int offset(long place) {
    return (int) (place >>> PAGE_BITS) & (PAGE_BYTES - 1);
  }

  private int length(long place) {
    int length = (int) place & (PAGE_BYTES - 1);
    return length == WHOLE ? page(place).length - BytesVector.SLACK : length;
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
