package dev.sieve.runtime.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Strings or binaries as ranges of one byte array. Key {@code i} is {@code
 * data[starts[i]..ends[i])} and {@link #SLACK} readable bytes follow it, so it can be read in
 * machine words.
 */
public final class BytesVector extends Vector {
  public static final int SLACK = Long.BYTES;

  /** Opens the encoding of a string that is not valid Unicode. It never occurs in UTF-8. */
  private static final byte MALFORMED = (byte) 0xFF;

  private static final int SHORT_TEXT = 24;

  private byte[] data = new byte[SLACK];
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private int used;

  public byte[] data() {
    return data;
  }

  public int[] starts() {
    return starts;
  }

  public int[] ends() {
    return ends;
  }

  /** The bytes of {@link #data} that have been claimed. All keys lie within them. */
  public int used() {
    return used;
  }

  /** Makes room for more bytes, and returns their offset in {@link #data}, which may be new. */
  public int claim(int length) {
    int offset = used;
    used = Math.addExact(used, length);
    if (data.length - SLACK < used) {
      data = Arrays.copyOf(data, Ints.saturatedCast(used + (long) (used >> 1) + SLACK));
    }
    return offset;
  }

  /** Sets one key from a string, a {@link ByteString} or null. */
  public void setValue(int position, @Nullable Object value) {
    if (value == null) {
      setNull(position);
      starts[position] = 0;
      ends[position] = 0;
    } else if (!(value instanceof String text && setShortAscii(position, text))) {
      byte[] bytes = encode(value);
      set(position, bytes, 0, bytes.length);
    }
  }

  /** Encoding into a new array takes several times as long. */
  private boolean setShortAscii(int position, String text) {
    int length = text.length();
    if (length > SHORT_TEXT) {
      return false;
    }
    int offset = claim(length);
    byte[] into = data;
    int all = 0;
    for (int i = 0; i < length; i++) {
      char next = text.charAt(i);
      all |= next;
      into[offset + i] = (byte) next;
    }
    starts[position] = offset;
    ends[position] = offset + length;
    return all <= Ascii.MAX;
  }

  /** Sets one value to a copy of some bytes. */
  public void set(int position, byte[] from, int start, int length) {
    int offset = claim(length);
    System.arraycopy(from, start, data, offset, length);
    starts[position] = offset;
    ends[position] = offset + length;
  }

  /** The string that {@link #encode} made these bytes of. */
  public static String decode(byte[] bytes, int start, int end) {
    return start < end && bytes[start] == MALFORMED
        ? ByteBuffer.wrap(bytes, start + 1, end - start - 1).asCharBuffer().toString()
        : new String(bytes, start, end - start, UTF_8);
  }

  /** The key of a string or a binary. Different strings never share one. */
  public static byte[] encode(Object value) {
    if (value instanceof ByteString binary) {
      return binary.getBytes();
    } else if (value instanceof byte[] bytes) {
      return bytes;
    }
    String text = value.toString();
    byte[] utf8 = text.getBytes(UTF_8);
    // The encoder writes '?' for a lone surrogate, which must not equal a real '?'.
    if (!hasSurrogate(text) || text.equals(new String(utf8, UTF_8))) {
      return utf8;
    }
    ByteBuffer chars = ByteBuffer.allocate(1 + 2 * text.length()).put(MALFORMED);
    chars.asCharBuffer().put(text);
    return chars.array();
  }

  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  @Override
  void allocate(int capacity) {
    starts = new int[capacity];
    ends = new int[capacity];
  }

  @Override
  void fill(Column column, int[] rows, int count) {
    used = 0;
    column.readBytes(rows, count, this);
  }
}
