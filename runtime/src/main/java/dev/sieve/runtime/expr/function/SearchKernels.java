package dev.sieve.runtime.expr.function;

import static dev.sieve.runtime.expr.function.TextKernels.isContinuation;

import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.LongColumn;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;

/**
 * Kernels that look for a constant, which is valid UTF-8 and not empty, in strings. No character's
 * bytes occur inside another's, so they search bytes. Like {@link TextKernels}, they decline boxed
 * strings and malformed ones.
 */
public final class SearchKernels {
  private SearchKernels() {}

  /** POSITION, in characters from 1, or 0. */
  public static Kernel.Partial position(byte[] sought) {
    return TextKernels.onUtf8(
        (text, operands) -> {
          byte[] data = text.data();
          long[] positions = operands.results();
          for (int i = 0, count = operands.size(); i < count; i++) {
            int found = ByteSearch.indexOf(sought, data, text.starts()[i], text.ends()[i]);
            positions[i] = found < 0 ? 0 : 1 + ByteSearch.characters(data, text.starts()[i], found);
          }
          return new LongColumn(ValueType.INT, positions, operands.nulls());
        });
  }

  /** STARTS_WITH, or else ENDS_WITH. */
  public static Kernel.Partial hasAffix(byte[] affix, boolean atStart) {
    return TextKernels.onUtf8(
        (text, operands) -> {
          long[] truth = operands.results();
          for (int i = 0, count = operands.size(); i < count; i++) {
            int from = atStart ? text.starts()[i] : text.ends()[i] - affix.length;
            boolean has =
                text.ends()[i] - text.starts()[i] >= affix.length
                    && Arrays.equals(
                        text.data(), from, from + affix.length, affix, 0, affix.length);
            truth[i] = has ? 1 : 0;
          }
          return new LongColumn(ValueType.BOOLEAN, truth, operands.nulls());
        });
  }

  /** SPLIT_PART, of a part that counts from 1. It is empty if there are too few. */
  public static Kernel.Partial splitPart(byte[] delimiter, int part) {
    return TextKernels.onUtf8(
        (text, operands) -> {
          byte[] data = text.data();
          for (int i = 0, count = operands.size(); i < count; i++) {
            int start = text.starts()[i];
            int end = text.ends()[i];
            int found = ByteSearch.indexOf(delimiter, data, start, end);
            int number = 1;
            for (; number < part && found >= 0; number++) {
              start = found + delimiter.length;
              found = ByteSearch.indexOf(delimiter, data, start, end);
            }
            text.starts()[i] = number < part ? end : start;
            text.ends()[i] = found < 0 ? end : found;
          }
          return TextKernels.ranges(text, operands);
        });
  }

  /** REPLACE, by a text that is no longer. */
  public static Kernel.Partial replace(byte[] sought, byte[] replacement) {
    return TextKernels.onUtf8(
        (text, operands) -> {
          byte[] data = text.data();
          byte[] into = new byte[TextKernels.capacityFor(text)];
          int used = 0;
          for (int i = 0, count = operands.size(); i < count; i++) {
            int at = text.starts()[i];
            int end = text.ends()[i];
            text.starts()[i] = used;
            for (int found; (found = ByteSearch.indexOf(sought, data, at, end)) >= 0; ) {
              System.arraycopy(data, at, into, used, found - at);
              System.arraycopy(replacement, 0, into, used + found - at, replacement.length);
              used += found - at + replacement.length;
              at = found + sought.length;
            }
            System.arraycopy(data, at, into, used, end - at);
            used += end - at;
            text.ends()[i] = used;
          }
          return new PackedBytesColumn(
              ValueType.TEXT, into, text.starts(), text.ends(), operands.nulls());
        });
  }

  /** TRIM of an ASCII character. */
  public static Kernel.Partial trim(byte sought, boolean left, boolean right) {
    return TextKernels.onUtf8(
        (text, operands) -> {
          byte[] data = text.data();
          int[] starts = text.starts();
          int[] ends = text.ends();
          for (int i = 0, count = operands.size(); i < count; i++) {
            while (left && starts[i] < ends[i] && data[starts[i]] == sought) {
              starts[i]++;
            }
            while (right && starts[i] < ends[i] && data[ends[i] - 1] == sought) {
              ends[i]--;
            }
          }
          return TextKernels.ranges(text, operands);
        });
  }

  /** LEFT, or else RIGHT, of a positive number of characters. */
  public static Kernel.Partial side(int characters, boolean left) {
    return TextKernels.onUtf8(
        (text, operands) -> {
          byte[] data = text.data();
          for (int i = 0, count = operands.size(); i < count; i++) {
            int start = text.starts()[i];
            int end = text.ends()[i];
            if (end - start <= characters) {
              continue;
            }
            int at = left ? start : end;
            int missing = characters;
            // Each round passes as many bytes as characters are missing. In ASCII one is enough.
            while (missing > 0 && at != (left ? end : start)) {
              int to = left ? Math.min(end, at + missing) : Math.max(start, at - missing);
              missing -= ByteSearch.characters(data, Math.min(at, to), Math.max(at, to));
              at = to;
            }
            while (left && at < end && isContinuation(data[at])) {
              at++;
            }
            (left ? text.ends() : text.starts())[i] = at;
          }
          return TextKernels.ranges(text, operands);
        });
  }

  /** The bytes of a constant that these kernels can look for, or an empty array. */
  public static byte[] bytesOf(String constant) {
    byte[] bytes = BytesVector.encode(constant);
    return bytes.length > 0 && bytes[0] == (byte) 0xFF ? new byte[0] : bytes;
  }
}
