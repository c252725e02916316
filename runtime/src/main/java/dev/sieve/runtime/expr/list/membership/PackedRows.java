package dev.sieve.runtime.expr.list.membership;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.LongNumbering;
import dev.sieve.runtime.set.LongSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list of row values without NULLs, as a set of longs. Each field's value has a number, and those
 * are the digits of one word, so a batch takes a pass for each field and one lookup.
 */
final class PackedRows {
  /** One field of the key. */
  private sealed interface Digit {
    long radix();

    long of(Object member);

    Appender newAppender();
  }

  /** Appends one field to the words of a stream's batches, as {@link LongNumbering#append} does. */
  @FunctionalInterface
  private interface Appender {
    Vector append(Column column, int[] rows, int count, long[] words);
  }

  private final List<Digit> digits;
  private final LongSet words;

  private PackedRows(List<Digit> digits, LongSet words) {
    this.digits = digits;
    this.words = words;
  }

  /**
   * Returns null if an item has a NULL or can match nothing, or if a word would not fit a long.
   *
   * @param numbers for each field, a number from 1 on for the key of each member
   */
  static @Nullable PackedRows of(
      Items items, List<Lookup> fields, List<Map<Object, Integer>> numbers) {
    if (items.hasNull() || items.values().contains(NoMatch.INSTANCE)) {
      return null;
    }
    long maxSpan = 1L << ((Long.SIZE - 2) / items.width());
    List<Digit> digits = new ArrayList<>();
    long combinations = 1;
    for (int field = 0; field < items.width(); field++) {
      Digit digit =
          fields.get(field) instanceof LongLookup longs
              ? new LongDigit(
                  longs,
                  new LongNumbering(
                      items.members(field).stream().mapToLong(longs.toKey()).toArray(), maxSpan))
              : new ObjectDigit(fields.get(field), numbers.get(field));
      digits.add(digit);
      combinations = LongMath.saturatedMultiply(combinations, digit.radix());
    }
    if (combinations == Long.MAX_VALUE) {
      return null;
    }
    long[] words = new long[items.size()];
    for (int item = 0; item < words.length; item++) {
      for (int field = 0; field < items.width(); field++) {
        Digit digit = digits.get(field);
        words[item] =
            words[item] * digit.radix() + digit.of(requireNonNull(items.get(item, field)));
      }
    }
    return new PackedRows(digits, LongSet.of(words, Long.BYTES, null));
  }

  long bytes() {
    return words.bytes()
        + digits.stream()
            .mapToLong(d -> d instanceof LongDigit l ? l.numbering().bytes() : 0)
            .sum();
  }

  /** An evaluator that is exact for a key without NULLs, and gives UNKNOWN for any other. */
  Condition.Evaluator newEvaluator(List<Integer> columns) {
    List<Appender> appenders = digits.stream().map(Digit::newAppender).toList();
    return new Condition.Evaluator() {
      private final Vector[] fields = new Vector[appenders.size()];
      private long[] packed = new long[0];

      @Override
      public void evaluate(Batch batch, byte[] truth) {
        int count = batch.size();
        if (packed.length < count) {
          packed = new long[count];
        }
        Arrays.fill(packed, 0, count, 0);
        for (int i = 0; i < fields.length; i++) {
          fields[i] =
              appenders.get(i).append(batch.column(columns.get(i)), batch.rows(), count, packed);
        }
        words.test(packed, count, truth);
        for (Vector field : fields) {
          Truth.unknownWhereNull(truth, field);
        }
      }
    };
  }

  private record LongDigit(LongLookup lookup, LongNumbering numbering) implements Digit {
    @Override
    public long radix() {
      return numbering.bound();
    }

    @Override
    public long of(Object member) {
      return numbering.of(lookup.toKey().applyAsLong(member));
    }

    @Override
    public Appender newAppender() {
      LongVector keys = lookup.newKeys();
      return (column, rows, count, words) -> {
        keys.read(column, rows, count);
        numbering.append(keys.values(), count, words);
        return keys;
      };
    }
  }

  /** Only the values that the field's own set has are boxed, to find their numbers. */
  private record ObjectDigit(Lookup lookup, Map<Object, Integer> numbers) implements Digit {
    @Override
    public long radix() {
      return numbers.size() + 1L;
    }

    @Override
    public long of(Object member) {
      return requireNonNull(numbers.get(lookup.key(member)));
    }

    @Override
    public Appender newAppender() {
      Lookup.Prober prober = lookup.newProber();
      return (column, rows, count, words) -> {
        byte[] hits = new byte[count];
        Vector keys = prober.test(column, rows, count, hits);
        for (int i = 0; i < count; i++) {
          Object member = hits[i] != 0 && words[i] >= 0 ? column.get(rows[i]) : null;
          words[i] = member == null ? -1 : words[i] * radix() + of(member);
        }
        return keys;
      };
    }
  }
}
