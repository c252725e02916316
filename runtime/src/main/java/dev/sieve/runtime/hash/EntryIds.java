package dev.sieve.runtime.hash;

import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the id of each entry of a dictionary, so that one stream resolves it only for the first
 * row that has it.
 */
final class EntryIds {
  private static final int UNKNOWN = -2;
  private static final int PENDING = -3;

  private final boolean absenceLasts;
  private final LongVector indices = new LongVector();
  private @Nullable Column dictionary;

  /** By entry, and last for NULL. */
  private int[] known = new int[0];

  /** Writes the ids of some rows of the encoded column. */
  @FunctionalInterface
  interface Resolver {
    void resolve(int[] rows, int count, int[] ids);
  }

  /** {@code absenceLasts} says that the table is finished, so that an absent key stays absent. */
  EntryIds(boolean absenceLasts) {
    this.absenceLasts = absenceLasts;
  }

  void find(Column.Encoding encoding, int[] rows, int count, int[] ids, Resolver resolver) {
    if (encoding.entries() != dictionary) {
      dictionary = encoding.entries();
      known = new int[encoding.size() + 1];
      Arrays.fill(known, UNKNOWN);
    }
    indices.read(encoding.indices(), rows, count);
    long[] entries = indices.values();
    byte[] nulls = indices.nulls();
    for (int i = 0, n = indices.hasNulls() ? count : 0; i < n; i++) {
      entries[i] += (known.length - 1 - entries[i]) & -nulls[i];
    }
    if (!translate(count, ids)) {
      learn(rows, count, ids, resolver);
    }
  }

  /** Returns whether every entry was known. */
  private boolean translate(int count, int[] ids) {
    long[] entries = indices.values();
    int[] idOfEntry = known;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      ids[i] = idOfEntry[(int) entries[i]];
      signs |= ids[i] + 1;
    }
    return signs >= 0;
  }

  private void learn(int[] rows, int count, int[] ids, Resolver resolver) {
    int[] firstRows = new int[count];
    int[] fresh = new int[count];
    int size = 0;
    for (int i = 0; i < count; i++) {
      int entry = (int) indices.values()[i];
      if (known[entry] == UNKNOWN) {
        known[entry] = PENDING;
        fresh[size] = entry;
        firstRows[size++] = rows[i];
      }
    }
    // If the resolver fails, the entries that are pending must not be trusted.
    Column entries = dictionary;
    dictionary = null;
    resolver.resolve(firstRows, size, ids);
    dictionary = entries;
    for (int j = 0; j < size; j++) {
      known[fresh[j]] = ids[j];
    }
    translate(count, ids);
    for (int j = 0; !absenceLasts && j < size; j++) {
      if (known[fresh[j]] == KeyTable.ABSENT) {
        known[fresh[j]] = UNKNOWN;
      }
    }
  }
}
