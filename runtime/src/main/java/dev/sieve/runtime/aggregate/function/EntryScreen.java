package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.Accumulator;
import dev.sieve.runtime.aggregate.state.GroupStates;
import dev.sieve.runtime.store.ColumnStore;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.Gather;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.ValueType;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spares MIN and MAX from reading strings that are entries of a dictionary, or rows of a join's
 * build. Each entry is ranked once, by the eight bytes after those that all entries start with. A
 * group remembers its best entry, and a row whose entry is that one or ranks lower goes no further.
 */
final class EntryScreen implements Accumulator {
  /** The entries that are read together. */
  private static final int CHUNK = 256;

  /** The ranks are not in the budget, and so take no more than a few batches do. */
  private static final int MAX_ENTRIES = 1 << 19;

  private final Argument argument;
  private final long flip;
  private final BestRow best;
  private final GroupStates states;

  /** The number of the ranking, and below it a group's best entry in that. It never merges. */
  private final int word;

  /** A join that has spilled must be able to free its build. */
  private WeakReference<@Nullable Column> entries = new WeakReference<>(null);

  private long @Nullable [] ranks;
  private long ranking;

  /** The rows that must yet come with these entries, before it pays to read them all. */
  private long debt;

  private final LongVector indices = new LongVector();
  private int[] sources = new int[0];
  private int[] positions = new int[0];
  private int[] keptIds = new int[0];

  EntryScreen(Argument argument, boolean greatest, BestRow best, GroupStates states) {
    this.argument = argument;
    this.flip = greatest ? 0 : -1;
    this.best = best;
    this.states = states;
    this.word = states.newWords(1);
  }

  @Override
  public void add(Batch rows, int[] ids, long first) {
    long[] known = rank(rows);
    if (known == null) {
      best.add(rows, ids, first);
      return;
    }
    int count = 0;
    for (int i = 0, size = rows.size(); i < size; i++) {
      int entry = sources[i];
      long state = states.word(word, ids[i]);
      boolean isFirst = state >>> Integer.SIZE != ranking;
      if (entry >= 0 && (isFirst || (known[entry] >= known[(int) state] && entry != (int) state))) {
        if (known[entry] != KeptValue.UNRANKED) {
          states.setWord(word, ids[i], ranking << Integer.SIZE | entry);
        }
        keptIds[count] = ids[i];
        positions[count++] = i;
      }
    }
    Batch contenders = rows.keep(positions, count);
    if (contenders != null) {
      best.add(contenders, keptIds, first);
    }
  }

  @Override
  public void merge(GroupStates source, int[] from, int[] into, int count) {
    best.merge(source, from, into, count);
  }

  Column result(Batch groups) {
    return best.result(groups);
  }

  /**
   * Writes the entry of each position, or -1 for NULL. Returns their ranks, if there are any yet.
   */
  private long @Nullable [] rank(Batch rows) {
    Column column = rows.column(argument.column());
    Column.Encoding encoding = column.encoding();
    Gather.View view = encoding == null ? Gather.viewOf(column) : null;
    int size = rows.size();
    long[] known;
    if (encoding != null) {
      known = ranksOf(encoding.entries(), encoding.size(), size);
    } else if (view != null && view.base() instanceof ColumnStore store) {
      known = ranksOf(store, store.size(), size);
    } else {
      return null;
    }
    if (known != null && sources.length < size) {
      sources = new int[size];
      positions = new int[size];
      keptIds = new int[size];
    }
    if (known != null && encoding != null) {
      indices.read(encoding.indices(), rows.rows(), size);
      for (int i = 0; i < size; i++) {
        sources[i] = (int) indices.values()[i] | -indices.nulls()[i];
      }
    }
    for (int i = 0; known != null && view != null && i < size; i++) {
      sources[i] = view.gather().source(rows.rows()[i]);
    }
    return known;
  }

  private long @Nullable [] ranksOf(Column column, int size, int rows) {
    if (entries.get() != column || (ranks != null && ranks.length != size)) {
      entries = new WeakReference<>(column);
      ranks = null;
      debt = size;
    }
    debt -= rows;
    if (ranks == null && debt < 0 && size > 0 && size <= MAX_ENTRIES) {
      ranks = new long[size];
      ranking++;
      fill(ranks, column);
    }
    return ranks;
  }

  /** A NULL entry has the least rank, so that it dismisses no other. */
  private void fill(long[] into, Column column) {
    BytesVector values = new BytesVector();
    int shared = sharedLength(column, into.length, values);
    for (int from = 0, count; from < into.length; from += count) {
      count = read(column, from, into.length, values);
      for (int i = 0; i < count; i++) {
        into[from + i] =
            values.nulls()[i] != 0
                ? Long.MIN_VALUE
                : KeptBytes.rank(
                    values.data(),
                    values.starts()[i] + shared,
                    values.ends()[i],
                    argument.type() == ValueType.TEXT,
                    flip);
      }
    }
  }

  /** The ASCII bytes that all entries start with. */
  private static int sharedLength(Column column, int size, BytesVector values) {
    byte[] prefix = null;
    int shared = Integer.MAX_VALUE;
    for (int from = 0, count; from < size && shared > 0; from += count) {
      count = read(column, from, size, values);
      for (int i = 0; i < count; i++) {
        if (values.nulls()[i] == 0) {
          int start = values.starts()[i];
          prefix =
              prefix == null ? Arrays.copyOfRange(values.data(), start, values.ends()[i]) : prefix;
          int most = Math.min(shared, values.ends()[i] - start);
          for (shared = 0;
              shared < most
                  && prefix[shared] >= 0
                  && prefix[shared] == values.data()[start + shared]; ) {
            shared++;
          }
        }
      }
    }
    return shared;
  }

  /** Reads the next entries that fit a batch, and returns their number. */
  private static int read(Column column, int from, int size, BytesVector into) {
    int[] chunk = IntStream.range(from, Math.min(size, from + CHUNK)).toArray();
    int count =
        column.maxBytes() * CHUNK > Batch.MAX_BYTES
                && column.bytes(chunk, chunk.length) > Batch.MAX_BYTES
            ? 1
            : chunk.length;
    into.read(column, chunk, count);
    return count;
  }
}
