package dev.sieve.runtime.hash;

import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.hash.key.KeyWords;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The form in which a table holds its keys, chosen from the keys that it has seen. Several keys are
 * packed into one word if that is exact. Else each key is held on its own: as a word if it has one,
 * and as bytes or an object if not.
 */
final class KeyLayout implements Resource {
  /**
   * A field leaves this much room to grow, while there are few enough keys for a direct table to be
   * likely.
   */
  private static final int HEADROOM = 3;

  /**
   * From this many keys on, a change of layout is costly, so the fields share all the room that a
   * word has.
   */
  private static final int MANY_KEYS = 1 << 14;

  private final List<KeyTable.Key> keys;
  private final boolean[] asWord;
  private final List<PackedField> fields = new ArrayList<>();

  private KeyLayout(List<KeyTable.Key> keys) {
    this.keys = keys;
    this.asWord = new boolean[keys.size()];
  }

  /**
   * A layout that holds the keys of some rows, and leaves room for others unless they are {@code
   * complete}.
   */
  static KeyLayout choose(
      List<KeyTable.Key> keys,
      List<KeyRows> sources,
      boolean complete,
      Context context,
      MemoryBudget.Reservation holder) {
    KeyLayout layout = new KeyLayout(keys);
    try {
      if (keys.size() > 1 && layout.pack(sources, complete, context, holder)) {
        return layout;
      }
    } catch (RuntimeException | Error e) {
      layout.close();
      throw e;
    }
    layout.close();
    for (int k = 0; k < keys.size(); k++) {
      KeyType type = keys.get(k).type();
      boolean worthTrying =
          keys.size() == 1 ? KeyWords.isPartial(type) : type == KeyType.Basic.DECIMAL;
      layout.asWord[k] =
          KeyWords.isTotal(type) || (worthTrying && haveWords(type, k, sources, context));
    }
    return layout;
  }

  private static boolean haveWords(KeyType type, int k, List<KeyRows> sources, Context context) {
    LongVector words = KeyWords.newVector(type, true);
    return sources.stream()
        .allMatch(
            source ->
                source.forEach(
                    context.execution(),
                    (from, rows, count) -> {
                      words.read(source.columns()[k], rows, count);
                      return KeyWords.allHaveWords(words);
                    }));
  }

  private boolean pack(
      List<KeyRows> sources, boolean complete, Context context, MemoryBudget.Reservation holder) {
    long room = PackedField.MAX_PRODUCT;
    for (int k = 0; k < keys.size(); k++) {
      PackedField field = PackedField.survey(keys.get(k), k, sources, context, holder);
      if (field == null) {
        return false;
      }
      fields.add(field);
      room /= field.radix();
      if (room == 0) {
        return false;
      }
    }
    // A field that cannot double would change the layout for nearly every batch.
    if (!complete && 63 - Long.numberOfLeadingZeros(room) < fields.size()) {
      return false;
    }
    boolean many = sources.get(0).size() >= MANY_KEYS;
    for (int k = 0; !complete && k < fields.size(); k++) {
      long share =
          Math.max(2, Math.min(room, (long) Math.pow((double) room, 1.0 / (fields.size() - k))));
      long factor = many ? share : Math.min(share, HEADROOM);
      fields.set(k, fields.get(k).widened(factor));
      room /= factor;
    }
    return true;
  }

  /** Whether a row's keys are one word. */
  boolean isWord() {
    return !fields.isEmpty() || (asWord.length == 1 && asWord[0]);
  }

  IdTable.Builder newBuilder(
      KeyHash hash, TableDemand demand, MemoryBudget budget, MemoryBudget.Reservation memory) {
    return isWord()
        ? new LongTableBuilder(hash, demand, budget, memory)
        : new GeneralTable(hash, demand, vectors(true), budget, memory);
  }

  /**
   * Starts the reads of one stream.
   *
   * @param members whether its NaNs equal those of the table
   * @param shared whether the layout has seen all keys, so that several streams may read at once
   */
  Reader newReader(boolean members, boolean shared) {
    return new Reader(members, shared);
  }

  @Override
  public void close() {
    for (PackedField field : fields) {
      KeyTable values = field.values();
      if (values != null) {
        values.close();
      }
    }
    fields.clear();
  }

  private Vector[] vectors(boolean members) {
    Vector[] vectors = new Vector[keys.size()];
    for (int k = 0; k < vectors.length; k++) {
      KeyType type = keys.get(k).type();
      vectors[k] = asWord[k] ? KeyWords.newVector(type, members) : type.newKeys();
    }
    return vectors;
  }

  /** Reads key columns in this layout. */
  final class Reader {
    final KeyBatch batch;
    private final List<PackedField.Reader> digits = new ArrayList<>();
    private Column[] columns = new Column[0];
    private boolean adding;
    private boolean fits;

    private Reader(boolean members, boolean shared) {
      fields.forEach(field -> digits.add(field.newReader(shared)));
      if (digits.isEmpty()) {
        boolean[] nullSafe = new boolean[keys.size()];
        for (int k = 0; k < nullSafe.length; k++) {
          nullSafe[k] = keys.get(k).nullSafe();
        }
        batch = new KeyBatch(vectors(members), nullSafe);
      } else {
        batch = new KeyBatch(new Vector[] {new LongVector(this::pack)}, new boolean[1]);
      }
    }

    /**
     * Reads keys that are to be looked up, or that the layout has seen. One that it cannot hold
     * matches nothing.
     */
    KeyBatch read(Column[] keyColumns, int[] rows, int count) {
      adding = false;
      columns = keyColumns;
      batch.read(keyColumns, rows, count);
      return batch;
    }

    /** Reads keys that are to be inserted. Returns whether the layout can hold them all. */
    boolean readNew(Column[] keyColumns, int[] rows, int count) {
      adding = true;
      fits = true;
      columns = keyColumns;
      batch.read(keyColumns, rows, count);
      for (int k = 0; k < asWord.length; k++) {
        if (asWord[k] && KeyWords.isPartial(keys.get(k).type())) {
          fits &= KeyWords.allHaveWords((LongVector) batch.keys[k]);
        }
      }
      return fits;
    }

    private void pack(Column first, int[] rows, int count, LongVector into) {
      Arrays.fill(into.values(), 0, count, 0);
      for (int k = 0; k < digits.size(); k++) {
        fits &= digits.get(k).append(k == 0 ? first : columns[k], rows, count, adding, into);
      }
    }
  }
}
