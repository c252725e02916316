package dev.sieve.runtime.sort;

import dev.sieve.runtime.Settings;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Normalises strings and binaries to bytes whose unsigned order is theirs. Calcite orders strings
 * by their UTF-16 code units. UTF-8 has that order unless it holds a character of four bytes, so a
 * string with one is written a code unit at a time. One thread uses it.
 */
final class SortBytes {
  /** The bytes of a value that a {@link #word} holds. */
  static final int PER_WORD = Long.BYTES - 1;

  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  /** Values are read about this many bytes at a time, which the cache holds. */
  private static final int READ_BYTES = 1 << 16;

  private static final int FIRST_READ_ROWS = 4;

  /** Takes the bytes of one value. {@link BytesVector#SLACK} readable bytes follow them. */
  @FunctionalInterface
  interface Visitor {
    void visit(int position, byte[] data, int start, int end);
  }

  private final boolean text;
  private final BytesVector vector = new BytesVector();
  private int[] selection = new int[0];
  private int step = FIRST_READ_ROWS;

  SortBytes(ValueOrder order) {
    this.text = order.kind() == ValueOrder.Kind.TEXT;
  }

  /** Visits the values of {@code rows[from..to)} that are not NULL, in that order. */
  void forEach(Column column, int[] rows, int from, int to, Visitor visitor) {
    for (int at = from; at < to; ) {
      int count = Math.min(step, to - at);
      if (selection.length < count) {
        selection = new int[count];
      }
      System.arraycopy(rows, at, selection, 0, count);
      while (count > 1
          && column.maxBytes() > Batch.MAX_BYTES / count
          && column.bytes(selection, count) > Batch.MAX_BYTES) {
        count /= 2;
      }
      vector.read(column, selection, count);
      byte[] data = vector.data();
      int[] starts = vector.starts();
      int[] ends = vector.ends();
      byte[] nulls = vector.nulls();
      int used = vector.claim(0);
      boolean suspect = text && hasLongCharacter(data, 0, used);
      for (int i = 0; i < count; i++) {
        if (nulls[i] != 0) {
          continue;
        }
        if (suspect && hasLongCharacter(data, starts[i], ends[i])) {
          byte[] units = byCodeUnits(BytesVector.decode(data, starts[i], ends[i]));
          visitor.visit(at + i, units, 0, units.length - BytesVector.SLACK);
        } else {
          visitor.visit(at + i, data, starts[i], ends[i]);
        }
      }
      at += count;
      long fitting = (long) READ_BYTES * count / Math.max(used, 1);
      step = (int) Math.max(1, Math.min(fitting, Math.min(2 * step, Settings.MAX_BATCH_SIZE / 8)));
    }
  }

  /**
   * A word with the order of the first {@link #PER_WORD} bytes, and after them the length, up to
   * one more than that.
   */
  static long word(byte[] data, int start, int end) {
    int length = Math.min(end - start, Long.BYTES);
    long kept = ~(-1L >>> (Byte.SIZE * Math.min(length, PER_WORD)));
    return (((long) BIG_ENDIAN.get(data, start) & kept) | length) ^ Long.MIN_VALUE;
  }

  /** Whether the value of a word has more bytes than the word holds. */
  static boolean goesOn(long word) {
    return (byte) word == Long.BYTES;
  }

  /** How many bytes two values begin with, up to a limit that both reach. */
  static int commonPrefix(byte[] a, int aStart, byte[] b, int bStart, int limit) {
    for (int at = 0; at < limit; at += Long.BYTES) {
      long difference =
          (long) BIG_ENDIAN.get(a, aStart + at) ^ (long) BIG_ENDIAN.get(b, bStart + at);
      if (difference != 0) {
        return Math.min(limit, at + Long.numberOfLeadingZeros(difference) / Byte.SIZE);
      }
    }
    return limit;
  }

  /** Looks for a byte from 0xF0 up. What it reads past the end can only raise a false alarm. */
  private static boolean hasLongCharacter(byte[] data, int start, int end) {
    long found = 0;
    for (int at = start; at < end; at += Long.BYTES) {
      long word = (long) BIG_ENDIAN.get(data, at);
      long pairs = word & word << 1;
      found |= pairs & pairs << 2;
    }
    return (found & HIGH_BITS) != 0;
  }

  /** Writes each code unit as UTF-8 writes a character. Slack follows. */
  private static byte[] byCodeUnits(String value) {
    byte[] bytes = new byte[3 * value.length() + BytesVector.SLACK];
    int length = 0;
    for (int i = 0; i < value.length(); i++) {
      char unit = value.charAt(i);
      if (unit < 0x80) {
        bytes[length++] = (byte) unit;
        continue;
      } else if (unit < 0x800) {
        bytes[length++] = (byte) (0xC0 | unit >> 6);
      } else {
        bytes[length++] = (byte) (0xE0 | unit >> 12);
        bytes[length++] = (byte) (0x80 | (unit >> 6 & 0x3F));
      }
      bytes[length++] = (byte) (0x80 | (unit & 0x3F));
    }
    return Arrays.copyOf(bytes, length + BytesVector.SLACK);
  }
}
