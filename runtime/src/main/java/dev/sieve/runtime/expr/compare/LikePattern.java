package dev.sieve.runtime.expr.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.sieve.runtime.expr.function.ByteSearch;
import dev.sieve.runtime.expr.function.TextKernels;
import dev.sieve.runtime.vector.BytesVector;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern as the pieces between its {@code %} signs. The first piece must begin the string,
 * the last must end it, and each other is taken where it first occurs, so nothing is tried twice.
 *
 * <p>{@code _} stands for any code point.
 */
final class LikePattern {
  /** Stands for {@code _} in a piece. It never occurs in UTF-8. */
  private static final byte ANY = (byte) 0xFF;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Predicate<String> calcite;

  /** There are none if the pattern is faulty or odd, and so left to Calcite. */
  private final byte[][] pieces;

  private final String[] texts;
  private final boolean hasAny;

  /** If the pattern asks only for a prefix that fits a word, the bits that it fills. Else zero. */
  private final long prefixMask;

  private final long prefix;

  LikePattern(String pattern, @Nullable String escape, Predicate<String> calcite) {
    this.calcite = calcite;
    this.pieces = split(pattern, escape).toArray(byte[][]::new);
    this.texts =
        Arrays.stream(pieces).map(piece -> new String(piece, UTF_8)).toArray(String[]::new);
    this.hasAny = Arrays.stream(pieces).anyMatch(piece -> Bytes.contains(piece, ANY));
    int length = pieces.length == 2 && pieces[1].length == 0 && !hasAny ? pieces[0].length : 0;
    this.prefixMask =
        length == 0 || length > Long.BYTES ? 0 : -1L >>> (Long.SIZE - Byte.SIZE * length);
    this.prefix = prefixMask == 0 ? 0 : (long) WORD.get(Arrays.copyOf(pieces[0], Long.BYTES), 0);
  }

  boolean takesBytes() {
    return pieces.length > 0;
  }

  /** Whether even a Java string is better matched as bytes. */
  boolean prefersBytes() {
    return hasAny;
  }

  boolean matches(String text) {
    if (pieces.length == 0 || hasAny) {
      return calcite.test(text);
    }
    int last = texts.length - 1;
    if (last == 0) {
      return text.equals(texts[0]);
    }
    int at = text.startsWith(texts[0]) ? texts[0].length() : -1;
    for (int p = 1; p < last && at >= 0; p++) {
      at = text.indexOf(texts[p], at);
      at += at < 0 ? 0 : texts[p].length();
    }
    return at >= 0 && text.length() - at >= texts[last].length() && text.endsWith(texts[last]);
  }

  boolean matches(BytesVector strings, int i) {
    byte[] data = strings.data();
    int end = strings.ends()[i];
    if (TextKernels.isMalformed(strings, i)) {
      return calcite.test(BytesVector.decode(data, strings.starts()[i], end));
    }
    if (prefixMask != 0) {
      // A branch on the outcome would often be mispredicted.
      int start = strings.starts()[i];
      int tooShort = (end - start - pieces[0].length) >>> 31;
      return ((((long) WORD.get(data, start) ^ prefix) & prefixMask) | tooShort) == 0;
    }
    int last = pieces.length - 1;
    int at = matchAt(pieces[0], data, strings.starts()[i], end);
    for (int p = 1; p < last && at >= 0; p++) {
      at = find(pieces[p], data, at, end);
    }
    return last == 0 ? at == end : at >= 0 && endsWith(pieces[last], data, at, end);
  }

  /** The offset after the piece if it stands at {@code start}, or -1. */
  private static int matchAt(byte[] piece, byte[] data, int start, int end) {
    int at = start;
    for (byte wanted : piece) {
      if (at >= end) {
        return -1;
      } else if (wanted != ANY) {
        if (data[at++] != wanted) {
          return -1;
        }
      } else if (TextKernels.isContinuation(data[at])) {
        return -1;
      } else {
        do {
          at++;
        } while (at < end && TextKernels.isContinuation(data[at]));
      }
    }
    return at;
  }

  /** The offset after the first occurrence of a piece, or -1. */
  private int find(byte[] piece, byte[] data, int start, int end) {
    int lastStart = end - piece.length;
    if (hasAny) {
      int after = -1;
      for (int at = start; at <= lastStart && after < 0; at++) {
        after = matchAt(piece, data, at, end);
      }
      return after;
    }
    int found = ByteSearch.indexOf(piece, data, start, end);
    return found < 0 ? -1 : found + piece.length;
  }

  private boolean endsWith(byte[] piece, byte[] data, int start, int end) {
    // A _ takes up to four bytes.
    int earliest = Math.max(start, end - (hasAny ? 4 : 1) * piece.length);
    for (int at = end - piece.length; at >= earliest; at--) {
      if (matchAt(piece, data, at, end) == end) {
        return true;
      }
    }
    return false;
  }

  private static List<byte[]> split(String pattern, @Nullable String escape) {
    if ((escape != null && (escape.length() != 1 || !UTF_8.newEncoder().canEncode(escape)))
        || !UTF_8.newEncoder().canEncode(pattern)) {
      return List.of();
    }
    List<byte[]> pieces = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    for (PrimitiveIterator.OfInt chars = pattern.codePoints().iterator(); chars.hasNext(); ) {
      int c = chars.nextInt();
      if (escape != null && c == escape.charAt(0)) {
        int next = chars.hasNext() ? chars.nextInt() : -1;
        if (next != '%' && next != '_' && next != c) {
          return List.of();
        }
        piece.writeBytes(Character.toString(next).getBytes(UTF_8));
      } else if (c != '%') {
        piece.writeBytes(c == '_' ? new byte[] {ANY} : Character.toString(c).getBytes(UTF_8));
      } else if (pieces.isEmpty() || piece.size() > 0) {
        pieces.add(piece.toByteArray());
        piece.reset();
      }
    }
    pieces.add(piece.toByteArray());
    return pieces;
  }
}
