package dev.sieve.runtime.expr.list.membership;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.expr.list.NoMatch;
import dev.sieve.runtime.expr.list.lookup.LongLookup;
import dev.sieve.runtime.expr.list.lookup.Lookup;
import dev.sieve.runtime.expr.list.lookup.StringLookup;
import dev.sieve.runtime.set.LongRowSet;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Truth;
import dev.sieve.runtime.vector.ValueType;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A list of row values without NULLs, as a set of rows of longs. A field that is no long stands for
 * a code of its value.
 *
 * @param codes for each field that is no long, the code of each member by its key
 */
record PackedRows(LongRowSet set, List<Lookup> fields, List<Map<Object, Long>> codes) {
  /** The code of a value that no item has in its field. */
  private static final long ABSENT = -1;

  /** Returns null if an item has a NULL, or can match nothing. */
  static @Nullable PackedRows of(Items items, List<Lookup> fields) {
    if (items.hasNull() || items.values().contains(NoMatch.INSTANCE)) {
      return null;
    }
    long[][] columns = new long[items.width()][];
    List<Map<Object, Long>> codes = new ArrayList<>();
    for (Lookup field : fields) {
      Map<Object, Long> known = new HashMap<>();
      ToLongFunction<Object> code =
          field instanceof LongLookup longs
              ? longs.toKey()
              : member ->
                  known.computeIfAbsent(
                      field.key(member),
                      key ->
                          field instanceof StringLookup strings
                              ? strings.code(key)
                              : (long) known.size());
      columns[codes.size()] = items.members(codes.size()).stream().mapToLong(code).toArray();
      codes.add(known);
    }
    return new PackedRows(LongRowSet.of(columns), fields, codes);
  }

  /** An evaluator that is exact for a key without NULLs, and gives UNKNOWN for any other. */
  Condition.Evaluator newEvaluator(List<Integer> columns) {
    LongVector[] read =
        IntStream.range(0, fields.size()).mapToObj(this::newKeys).toArray(LongVector[]::new);
    LongRowSet.Tester tester = set.new Tester();
    long[][] longs = new long[read.length][];
    return (batch, truth) -> {
      for (int i = 0; i < read.length; i++) {
        read[i].read(batch, columns.get(i));
        longs[i] = read[i].values();
      }
      tester.test(longs, batch.size(), truth);
      for (LongVector field : read) {
        Truth.unknownWhereNull(truth, field);
      }
    };
  }

  private LongVector newKeys(int field) {
    Lookup lookup = fields.get(field);
    if (lookup instanceof LongLookup longs) {
      return longs.newKeys();
    }
    BytesVector bytes = new BytesVector();
    Lookup.Prober prober = lookup.newProber();
    return new LongVector(
        (column, rows, count, into) -> {
          Vector values;
          if (lookup instanceof StringLookup strings && column.type() != ValueType.OBJECT) {
            bytes.read(column, rows, count);
            strings
                .encoded()
                .get()
                .encode(bytes.data(), bytes.starts(), bytes.ends(), count, into.values());
            values = bytes;
          } else {
            // Only the values that the field's own set has are boxed, to find their codes.
            byte[] hits = new byte[count];
            values = prober.test(column, rows, count, hits);
            for (int i = 0; i < count; i++) {
              Object member = hits[i] == 0 ? null : column.get(rows[i]);
              into.values()[i] =
                  member == null
                      ? ABSENT
                      : codes.get(field).getOrDefault(lookup.key(member), ABSENT);
            }
          }
          if (values.hasNulls()) {
            System.arraycopy(values.nulls(), 0, into.writeNulls(), 0, count);
          }
        });
  }
}
