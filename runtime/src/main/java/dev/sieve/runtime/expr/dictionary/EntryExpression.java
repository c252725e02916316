package dev.sieve.runtime.expr.dictionary;

import dev.sieve.runtime.expr.EncodedColumn;
import dev.sieve.runtime.expr.Expression;
import dev.sieve.runtime.expr.Values;
import dev.sieve.runtime.memory.OversizedBatch;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.PackedBytesColumn;
import dev.sieve.runtime.vector.ValueColumn;
import dev.sieve.runtime.vector.ValueType;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression that reads one column and has no side effect. If the column is encoded, so is the
 * result, with a dictionary that is computed once.
 *
 * <p>If it fails on an entry, which no selected row need have, it goes on row by row.
 */
public record EntryExpression(int column, Expression expression) implements Expression {
  @Override
  public ValueType type() {
    return expression.type();
  }

  @Override
  public Supplier<Evaluator> open(Context context) {
    Supplier<Evaluator> evaluators = expression.open(context);
    return () -> new Mapper(column, type(), evaluators.get());
  }

  private static final class Mapper implements Evaluator {
    /** Computing this many entries in vain costs about as much as one batch. */
    private static final int SMALL_DICTIONARY = 1024;

    /** The most entries that a stream holds, which no memory budget counts. */
    private static final int MAX_ENTRIES = 1 << 16;

    private final int column;
    private final ValueType type;
    private final Evaluator evaluator;
    private final EntryIndices indices = new EntryIndices();
    private Column.@Nullable Encoding source;
    private @Nullable Column results;
    private boolean failed;
    private long rowsSeen;

    Mapper(int column, ValueType type, Evaluator evaluator) {
      this.column = column;
      this.type = type;
      this.evaluator = evaluator;
    }

    @Override
    public Values evaluate(Batch batch) {
      Column.Encoding encoding = failed ? null : batch.column(column).encoding();
      Column computed = encoding == null ? null : resultsFor(encoding, batch.size());
      if (encoding == null || computed == null) {
        return evaluator.evaluate(batch);
      }
      long[] entries = indices.read(encoding, batch);
      int[] picked = new int[batch.size()];
      for (int i = 0; i < picked.length; i++) {
        picked[i] = (int) entries[i];
      }
      return Values.of(new EncodedColumn(computed, encoding.size() + 1, picked))
          .bounded(picked.length);
    }

    /** A large dictionary is computed once as many rows have come as it has entries. */
    private @Nullable Column resultsFor(Column.Encoding encoding, int rows) {
      if (source == null
          || source.entries() != encoding.entries()
          || source.size() != encoding.size()) {
        source = encoding;
        results = null;
        rowsSeen = 0;
      }
      rowsSeen += rows;
      if (results == null
          && encoding.size() <= Math.min(MAX_ENTRIES, Math.max(SMALL_DICTIONARY, rowsSeen))) {
        try {
          results = compute(encoding);
        } catch (RuntimeException e) {
          failed = true;
        }
      }
      return results;
    }

    private Column compute(Column.Encoding encoding) {
      int size = encoding.size() + 1;
      @Nullable Object[] values = new Object[size];
      long made = 0;
      for (int from = 0; from < size; from += SMALL_DICTIONARY) {
        int[] entries = IntStream.range(from, Math.min(size, from + SMALL_DICTIONARY)).toArray();
        Values part =
            evaluator.evaluate(EntryIndices.batchOf(encoding, entries, entries.length, column));
        part.column().readObjects(part.rows(), entries.length, values, from);
        made += part.column().bytes(part.rows(), entries.length);
        OversizedBatch.check(made, size);
      }
      Column boxed = new ValueColumn(values);
      if (type != ValueType.TEXT || encoding.entries().type() != ValueType.TEXT) {
        return boxed;
      }
      BytesVector bytes = new BytesVector();
      bytes.read(boxed, IntStream.range(0, size).toArray(), size);
      return new PackedBytesColumn(type, bytes.data(), bytes.starts(), bytes.ends(), bytes.nulls());
    }
  }
}
