package dev.sieve.runtime.aggregate.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sieve.runtime.SieveException;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.aggregate.state.Reducer;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * LISTAGG, in time that is linear in its result. Each string but the first is preceded by the
 * separator of its own row.
 *
 * @param separator its column, unless it is {@code constant}
 */
public record ListAgg(int column, int separator, @Nullable String constant)
    implements AggregateFunction.Sequential {

  private static final byte MALFORMED = (byte) 0xFF;
  private static final int MAX_BYTES = Integer.MAX_VALUE / 2 - 8;

  @Override
  public boolean keepsRows() {
    return true;
  }

  @Override
  public Reducer open(Context context) {
    return new Joiner(context);
  }

  /** Joins the strings of a columnar input as bytes, which are decoded once, at the end. */
  private final class Joiner implements Reducer {
    private final byte[] constantBytes = BytesVector.encode(requireNonNullElse(constant, ""));

    private final BytesVector values = new BytesVector();
    private final BytesVector separators = new BytesVector();
    private @Nullable Object[] boxedValues = new Object[0];
    private @Nullable Object[] boxedSeparators = new Object[0];
    private final Context context;
    private boolean asBytes;

    Joiner(Context context) {
      this.context = context;
    }

    @Override
    public void read(Batch rows) {
      asBytes =
          rows.column(column).type() == ValueType.TEXT
              && readBytes(rows, column, values)
              && (constant == null
                  ? readBytes(rows, separator, separators)
                  : constantBytes.length == 0 || constantBytes[0] != MALFORMED);
      if (!asBytes) {
        boxedValues = readObjects(rows, column);
        boxedSeparators = constant != null ? boxedValues : readObjects(rows, separator);
      }
    }

    @Override
    public State newState() {
      return new Joined();
    }

    /** Returns false if a string is not valid Unicode, since the bytes of those do not join. */
    private static boolean readBytes(Batch rows, int column, BytesVector into) {
      into.read(rows, column);
      boolean valid = true;
      for (int i = 0, count = rows.size(); i < count; i++) {
        valid &= into.data()[into.starts()[i]] != MALFORMED;
      }
      return valid;
    }

    private static @Nullable Object[] readObjects(Batch rows, int column) {
      @Nullable Object[] values = new Object[rows.size()];
      rows.column(column).readObjects(rows.rows(), values.length, values, 0);
      return values;
    }

    /** The string so far is the text, followed by the bytes. */
    private final class Joined implements State {
      private static final byte[] NONE = {};

      private @Nullable StringBuilder text;
      private byte[] bytes = NONE;
      private int length;
      private boolean started;

      @Override
      public long add(int position) {
        return asBytes ? addBytes(position) : addText(position);
      }

      @Override
      public @Nullable Object result() {
        if (!started) {
          return null;
        }
        Reducer.checkRoom((long) length + (text == null ? 0 : text.length()), context);
        return text == null ? new String(bytes, 0, length, UTF_8) : flush().toString();
      }

      private long addBytes(int i) {
        if (values.nulls()[i] != 0 || (constant == null && separators.nulls()[i] != 0)) {
          return 0;
        }
        long before = bytes.length;
        if (started && constant != null) {
          append(constantBytes, 0, constantBytes.length);
        } else if (started) {
          append(separators.data(), separators.starts()[i], separators.ends()[i]);
        }
        append(values.data(), values.starts()[i], values.ends()[i]);
        started = true;
        return bytes.length - before;
      }

      private long addText(int i) {
        Object value = boxedValues[i];
        Object between = constant != null ? constant : boxedSeparators[i];
        if (value == null || between == null) {
          return 0;
        }
        long before = text == null ? -EMPTY_BYTES : text.capacity();
        StringBuilder all = flush();
        if (started) {
          append(all, between.toString());
        }
        append(all, value.toString());
        started = true;
        return all.capacity() - before;
      }

      private void append(StringBuilder all, String more) {
        long wanted = (long) all.length() + more.length();
        if (wanted > all.capacity()) {
          all.ensureCapacity(grow(all.capacity(), wanted));
        }
        all.append(more);
      }

      /** The next capacity, for which there is room. */
      private int grow(int capacity, long wanted) {
        if (wanted > MAX_BYTES) {
          throw new SieveException(
              SieveException.Reason.OUT_OF_MEMORY,
              "The result of LISTAGG is longer than a Java string can be");
        }
        long next = Math.min(Math.max(wanted, 2L * capacity + 32), MAX_BYTES);
        Reducer.checkRoom(next, context);
        return (int) next;
      }

      private void append(byte[] from, int start, int end) {
        long wanted = (long) length + end - start;
        if (wanted > bytes.length) {
          bytes = Arrays.copyOf(bytes, grow(bytes.length, wanted));
        }
        if (end - start == 1) {
          bytes[length] = from[start];
        } else {
          System.arraycopy(from, start, bytes, length, end - start);
        }
        length += end - start;
      }

      private StringBuilder flush() {
        text = text == null ? new StringBuilder() : text;
        if (length > 0) {
          append(text, new String(bytes, 0, length, UTF_8));
          length = 0;
        }
        return text;
      }
    }
  }
}
