package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Stored keys that are bytes, read a machine word at a time. An entry is two words. A short key
 * lies in them, with its length in the last byte, and so costs one cache miss and no loop.
 *
 * <p>Longer keys lie end to end in pages. One array for all would need twice its size to grow, and
 * in one piece, which a fragmented heap may not have.
 */
final class ByteKeyColumn implements KeyColumn {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_SHORT = 2 * Long.BYTES - 1;

  /** The second word of a long key. Its first has the page, the offset and the length. */
  private static final long PAGED = -1;

  /** The second word of NULL. */
  private static final long NULL = -2;

  private static final int PAGE_BITS = 18;

  /** Below half of G1's smallest region, from which an array takes whole regions. */
  private static final int PAGE_BYTES = 1 << PAGE_BITS;

  /** The length that stands for a key with a page to itself. */
  private static final int WHOLE = PAGE_BYTES / 8;

  private byte[][] pages = {new byte[BytesVector.SLACK]};
  private int pageCount = 1;
  private long pageBytes = pages[0].length;

  /** The page that is being filled, and how much of it is. */
  private int open;

  private int filled;
  private long[] entries = new long[2];

  @Override
  public void hash(KeyHash hash, Vector keys, int[] positions, int count, long[] hashes) {
    BytesVector bytes = (BytesVector) keys;
    byte[] from = bytes.data();
    int[] starts = bytes.starts();
    int[] ends = bytes.ends();
    byte[] isNull = keys.nulls();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      int at = starts[i];
      int length = ends[i] - at;
      if (isNull[i] != 0) {
        hashes[i] = add(hash, hashes[i], 0, NULL);
      } else if (length <= MAX_SHORT) {
        hashes[i] = add(hash, hashes[i], head(from, at, length), tail(from, at, length));
      } else {
        hashes[i] = add(hash, hashes[i], from, at, length);
      }
    }
  }

  @Override
  public long hashEntry(KeyHash hash, long running, int entry) {
    long first = entries[2 * entry];
    long second = entries[2 * entry + 1];
    return second == PAGED
        ? add(hash, running, page(first), offset(first), length(first))
        : add(hash, running, first, second);
  }

  @Override
  public boolean equal(Vector keys, int position, int entry) {
    BytesVector bytes = (BytesVector) keys;
    return keys.nulls()[position] != 0
        ? entries[2 * entry + 1] == NULL
        : equal(bytes.data(), bytes.starts()[position], bytes.ends()[position], entry);
  }

  private boolean equal(byte[] other, int at, int end, int entry) {
    long first = entries[2 * entry];
    long second = entries[2 * entry + 1];
    int length = end - at;
    return length <= MAX_SHORT
        ? ((first ^ head(other, at, length)) | (second ^ tail(other, at, length))) == 0
        : second == PAGED && length(first) == length && isAt(first, other, at, length);
  }

  private boolean isAt(long place, byte[] other, int at, int length) {
    byte[] own = page(place);
    int start = offset(place);
    int last = length - Long.BYTES;
    long difference = word(own, start + last) ^ word(other, at + last);
    for (int done = 0; done < last; done += Long.BYTES) {
      difference |= word(own, start + done) ^ word(other, at + done);
    }
    return difference == 0;
  }

  @Override
  public void compare(
      Vector keys, int[] positions, int[] candidates, int count, long[] fetched, int[] ids) {
    long[] stored = entries;
    for (int j = 0; j < count; j++) {
      fetched[j] = stored[2 * candidates[j] + 1];
    }
    for (int j = 0, n = pageCount > 1 ? count : 0; j < n; j++) {
      long place = fetched[j] == PAGED ? stored[2 * candidates[j]] : 0;
      fetched[j] = word(page(place), offset(place));
    }
    BytesVector bytes = (BytesVector) keys;
    byte[] data = bytes.data();
    int[] starts = bytes.starts();
    int[] ends = bytes.ends();
    byte[] isNull = keys.nulls();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      int entry = candidates[j];
      if (isNull[i] != 0
          ? stored[2 * entry + 1] != NULL
          : !equal(data, starts[i], ends[i], entry)) {
        ids[i] = -1;
      }
    }
  }

  @Override
  public void set(int entry, Vector keys, int position) {
    BytesVector bytes = (BytesVector) keys;
    int at = bytes.starts()[position];
    int length = bytes.ends()[position] - at;
    if (keys.nulls()[position] != 0) {
      entries[2 * entry + 1] = NULL;
    } else if (length <= MAX_SHORT) {
      entries[2 * entry] = head(bytes.data(), at, length);
      entries[2 * entry + 1] = tail(bytes.data(), at, length);
    } else {
      long place = claim(length);
      System.arraycopy(bytes.data(), at, page(place), offset(place), length);
      entries[2 * entry] = place;
      entries[2 * entry + 1] = PAGED;
    }
  }

  private long claim(int length) {
    if (length >= WHOLE) {
      return (long) addPage(length) << (2 * PAGE_BITS) | WHOLE;
    }
    if (length > pages[open].length - filled) {
      open = addPage((int) Math.min(PAGE_BYTES, pageBytes + length));
      filled = 0;
    }
    filled += length;
    return ((long) open << PAGE_BITS | (filled - length)) << PAGE_BITS | length;
  }

  @Override
  public long growth(Vector keys) {
    BytesVector bytes = (BytesVector) keys;
    long needed = 0;
    for (int i = 0, n = keys.size(); i < n; i++) {
      int length = bytes.ends()[i] - bytes.starts()[i];
      needed += length & ((MAX_SHORT - length) >> 31);
    }
    return needed <= pages[open].length - filled
        ? 0
        : needed + Math.min(PAGE_BYTES, pageBytes + needed);
  }

  @Override
  public void resize(int capacity) {
    entries = Arrays.copyOf(entries, 2 * capacity);
  }

  @Override
  public long bytes(int capacity) {
    return 2L * Long.BYTES * capacity + pageBytes;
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
    return length == WHOLE ? page(place).length : length;
  }

  private static long add(KeyHash hash, long running, long first, long second) {
    return hash.add(hash.add(running, first), second);
  }

  /** The last word of a long key overlaps the one before it. */
  private static long add(KeyHash hash, long running, byte[] bytes, int at, int length) {
    long result = running + length * hash.multiplier();
    int last = at + length - Long.BYTES;
    for (int next = at; next < last; next += Long.BYTES) {
      result = hash.add(result, word(bytes, next));
    }
    return hash.add(result, word(bytes, last));
  }

  /** The first word of a short key. */
  private static long head(byte[] bytes, int at, int length) {
    return first(word(bytes, at), inHead(length));
  }

  /** The second word of a short key. */
  private static long tail(byte[] bytes, int at, int length) {
    int skipped = inHead(length);
    return first(word(bytes, at + skipped), length - skipped) | (long) length << 56;
  }

  /** The lesser of a length and a word's, without a branch. */
  private static int inHead(int length) {
    int beyond = length - Long.BYTES;
    return Long.BYTES + (beyond & beyond >> 31);
  }

  static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** Keeps the first 0 to 8 bytes of a word. Two shifts, since one of 64 would do nothing. */
  private static long first(long word, int length) {
    return word & ~(-1L << (4 * length) << (4 * length));
  }
}
