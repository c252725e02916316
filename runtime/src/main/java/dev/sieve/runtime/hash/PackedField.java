package dev.sieve.runtime.hash;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.hash.key.KeyWords;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One key of several that are packed into a word, as a digit of a number in mixed radix. The digit
 * is 0 for NULL, and else one more than the distance of the key's word from {@code min}. A string
 * may be represented by its id in a small table of its own, in place of its word.
 *
 * @param span how many words from {@code min} on have a digit
 * @param values the table that gives the ids, if there is one
 */
record PackedField(KeyTable.Key key, long min, long span, @Nullable KeyTable values) {
  /** The product of the fields' radixes must not pass this. */
  static final long MAX_PRODUCT = 1L << 62;

  /** Strings whose words lie further apart get ids, which keeps the packed keys dense. */
  private static final long MAX_STRING_SPAN = 1 << 20;

  /** With more distinct strings, a table of their own no longer stays in the cache. */
  private static final int MAX_VALUES = 1 << 14;

  /** The narrowest field that holds column {@code k} of some rows, or null if there is none. */
  static @Nullable PackedField survey(
      KeyTable.Key key,
      int k,
      List<KeyRows> sources,
      Context context,
      MemoryBudget.Reservation holder) {
    KeyType type = key.type();
    boolean encoded = sources.get(sources.size() - 1).columns()[k].encoding() != null;
    boolean isNumber = type == KeyType.Basic.INTEGER || type == KeyType.Basic.DECIMAL;
    PackedField words =
        isNumber || (type == KeyType.Basic.BYTES && !encoded)
            ? ofWords(key, k, sources, context)
            : null;
    if (isNumber
        || type == KeyType.Basic.FLOAT
        || (words != null && words.span <= MAX_STRING_SPAN)) {
      return words;
    }
    PackedField ids = ofIds(key, k, sources, context, holder);
    return ids == null ? words : ids;
  }

  /** The field of a column's words. Null if a key has none, or they lie too far apart. */
  private static @Nullable PackedField ofWords(
      KeyTable.Key key, int k, List<KeyRows> sources, Context context) {
    LongVector words = KeyWords.newVector(key.type(), true);
    boolean partial = KeyWords.isPartial(key.type());
    long[] bounds = {Long.MAX_VALUE, Long.MIN_VALUE};
    for (KeyRows source : sources) {
      if (!source.forEach(
          context.execution(),
          (from, rows, count) -> {
            words.read(source.columns()[k], rows, count);
            widen(bounds, words);
            return !partial || bounds[0] != KeyWords.NO_WORD;
          })) {
        return null;
      }
    }
    if (bounds[0] > bounds[1]) {
      return new PackedField(key, 0, 1, null);
    }
    long span = bounds[1] - bounds[0] + 1;
    return span > 0 && span < MAX_PRODUCT ? new PackedField(key, bounds[0], span, null) : null;
  }

  private static void widen(long[] bounds, LongVector words) {
    long[] values = words.values();
    byte[] nulls = words.nulls();
    long least = bounds[0];
    long greatest = bounds[1];
    for (int i = 0, n = words.size(); i < n; i++) {
      if (nulls[i] == 0) {
        least = Math.min(least, values[i]);
        greatest = Math.max(greatest, values[i]);
      }
    }
    bounds[0] = least;
    bounds[1] = greatest;
  }

  private static @Nullable PackedField ofIds(
      KeyTable.Key key,
      int k,
      List<KeyRows> sources,
      Context context,
      MemoryBudget.Reservation holder) {
    KeyTable values = new KeyTable(List.of(key), true, 0, context, holder);
    PackedField field = null;
    try {
      for (KeyRows source : sources) {
        Column[] column = {source.columns()[k]};
        int[] ids = new int[source.longestRun()];
        if (!source.forEach(
            context.execution(),
            (from, rows, count) ->
                values.hasRoomForGuess(MAX_VALUES) && values.tryAdd(column, rows, count, ids))) {
          return null;
        }
      }
      field = new PackedField(key, 0, Math.max(1, values.size()), values);
      return field;
    } finally {
      if (field == null) {
        values.close();
      }
    }
  }

  long radix() {
    return span + 1;
  }

  /**
   * This field with a radix of up to {@code factor} times its own, to hold keys that are yet to
   * come.
   */
  PackedField widened(long factor) {
    long wider = radix() * factor - 1;
    if (values != null) {
      return new PackedField(key, 0, Math.max(span, Math.min(wider, MAX_VALUES)), values);
    }
    // The start may wrap around, and so do the distances from it.
    return new PackedField(key, min - (wider - span) / 2, wider, null);
  }

  /**
   * Starts the reads of one stream. If {@code shared}, no key is added any more, and other streams
   * read too.
   */
  Reader newReader(boolean shared) {
    return new Reader(shared);
  }

  /** Appends the field's digit to the packed words of a batch. */
  final class Reader {
    private final LongVector words;
    private final @Nullable KeyLookup lookup;
    private int[] ids = new int[0];
    private boolean adding;
    private boolean refused;

    private Reader(boolean shared) {
      this.words =
          values == null ? KeyWords.newVector(key.type(), true) : new LongVector(this::readIds);
      this.lookup = values != null && shared ? values.finish().newLookup() : null;
    }

    /**
     * Makes a packed word NULL if its key can match nothing. Returns whether every key has a digit.
     */
    boolean append(Column column, int[] rows, int count, boolean toAdd, LongVector packed) {
      adding = toAdd;
      refused = false;
      words.read(column, rows, count);
      long[] from = words.values();
      long[] into = packed.values();
      long start = min;
      long limit = span;
      long outside = 0;
      if (words.hasNulls()) {
        byte[] nulls = words.nulls();
        for (int i = 0; i < count; i++) {
          long offset = from[i] - start;
          long present = nulls[i] - 1L;
          outside |= (offset | (limit - 1 - offset)) & present;
          into[i] = into[i] * (limit + 1) + ((offset + 1) & present);
        }
      } else {
        for (int i = 0; i < count; i++) {
          long offset = from[i] - start;
          outside |= offset | (limit - 1 - offset);
          into[i] = into[i] * (limit + 1) + offset + 1;
        }
      }
      if (outside < 0 || (words.hasNulls() && !key.nullSafe())) {
        markUnmatchable(count, packed.writeNulls());
      }
      return outside >= 0 && !refused;
    }

    private void markUnmatchable(int count, byte[] dead) {
      long[] from = words.values();
      byte[] nulls = words.nulls();
      int ifNull = key.nullSafe() ? 0 : 1;
      for (int i = 0; i < count; i++) {
        long offset = from[i] - min;
        int outside = (int) ((offset | (span - 1 - offset)) >>> 63);
        dead[i] = (byte) (dead[i] | (outside & ~nulls[i]) | (nulls[i] & ifNull));
      }
    }

    private void readIds(Column column, int[] rows, int count, LongVector into) {
      if (ids.length < count) {
        ids = new int[count];
      }
      Column[] keys = {column};
      KeyTable table = requireNonNull(values);
      if (lookup != null) {
        lookup.find(keys, rows, count, ids);
      } else if (adding) {
        // A full table also refuses a NULL that matches nothing, although that needs no id.
        refused =
            !table.tryAdd(keys, rows, count, ids)
                && IntStream.range(0, count)
                    .anyMatch(
                        i ->
                            ids[i] == KeyTable.ABSENT
                                && (key.nullSafe() || column.get(rows[i]) != null));
      } else {
        table.find(keys, rows, count, ids);
      }
      long[] out = into.values();
      for (int i = 0; i < count; i++) {
        out[i] = ids[i];
      }
      // What is absent after an insertion is a NULL that matches nothing.
      for (int i = 0, n = adding && !key.nullSafe() ? count : 0; i < n; i++) {
        if (ids[i] == KeyTable.ABSENT) {
          into.setNull(i);
        }
      }
    }
  }
}
