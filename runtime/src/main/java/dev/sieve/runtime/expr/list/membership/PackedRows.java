package dev.sieve.runtime.expr.list.membership;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.set.LongRowSet;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A list of row values without NULLs, as a set of rows of longs. A field that is no long stands for
 * its value's number.
 *
 * @param numbers for each field, a number from 1 on for the key of each member
 */
record PackedRows(LongRowSet set, List<Lookup> fields, List<Map<Object, Integer>> numbers) {
  /** Reads one field of a stream's batches. */
  private interface FieldReader {
    /**
     * Puts the field's longs in its place among the {@code longs}, and returns what has its NULLs.
     */
    Vector read(Column column, Batch batch, long[][] longs);
  }

  /** Returns null if an item has a NULL, or can match nothing. */
  static @Nullable PackedRows of(
      Items items, List<Lookup> fields, List<Map<Object, Integer>> numbers) {
    if (items.hasNull() || items.values().contains(NoMatch.INSTANCE)) {
      return null;
    }
    long[][] columns = new long[items.width()][];
    for (int field = 0; field < columns.length; field++) {
      columns[field] =
          items.members(field).stream()
              .mapToLong(toLong(fields.get(field), numbers.get(field)))
              .toArray();
    }
    return new PackedRows(LongRowSet.of(columns), fields, numbers);
  }

  private static ToLongFunction<Object> toLong(Lookup lookup, Map<Object, Integer> numbers) {
    return lookup instanceof LongLookup longs
        ? longs.toKey()
        : value -> numbers.getOrDefault(lookup.key(value), 0);
  }

  /** An evaluator that is exact for a key without NULLs, and gives UNKNOWN for any other. */
  Condition.Evaluator newEvaluator(List<Integer> columns) {
    List<FieldReader> readers =
        IntStream.range(0, fields.size()).mapToObj(this::newReader).toList();
    LongRowSet.Tester tester = set.new Tester();
    Vector[] read = new Vector[readers.size()];
    long[][] longs = new long[readers.size()][];
    return (batch, truth) -> {
      for (int i = 0; i < read.length; i++) {
        read[i] = readers.get(i).read(batch.column(columns.get(i)), batch, longs);
      }
      tester.test(longs, batch.size(), truth);
      for (Vector field : read) {
        Truth.unknownWhereNull(truth, field);
      }
    };
  }

  private FieldReader newReader(int field) {
    Lookup lookup = fields.get(field);
    if (lookup instanceof LongLookup direct) {
      LongVector keys = direct.newKeys();
      return (column, batch, longs) -> {
        keys.read(column, batch.rows(), batch.size());
        longs[field] = keys.values();
        return keys;
      };
    }
    // Only the values that the field's own set has are boxed, to find their numbers.
    Lookup.Prober prober = lookup.newProber();
    ToLongFunction<Object> number = toLong(lookup, numbers.get(field));
    return (column, batch, longs) -> {
      byte[] hits = new byte[batch.size()];
      Vector keys = prober.test(column, batch.rows(), hits.length, hits);
      longs[field] = new long[hits.length];
      for (int i = 0; i < hits.length; i++) {
        Object member = hits[i] == 0 ? null : column.get(batch.rows()[i]);
        longs[field][i] = member == null ? 0 : number.applyAsLong(member);
      }
      return keys;
    };
  }
}
