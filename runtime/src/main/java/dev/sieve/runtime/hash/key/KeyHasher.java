package dev.sieve.runtime.hash.key;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Hashes the keys of rows, for one stream. Equal keys get one hash under one function, however
 * their columns hold them. So do all NULLs, and all NaNs.
 */
public final class KeyHasher {
  private final KeyHash hash;
  private final Vector[] keys;
  private final KeyColumn[] hashers;
  private long[] hashes = new long[0];

  /**
   * With {@code hardened}, objects are hashed by their contents, and not by their own hash codes.
   */
  public KeyHasher(List<KeyType> types, KeyHash hash, boolean hardened) {
    this.hash = hash;
    this.keys = new Vector[types.size()];
    this.hashers = new KeyColumn[keys.length];
    for (int k = 0; k < keys.length; k++) {
      keys[k] = types.get(k) == KeyType.Basic.DECIMAL ? decimals() : types.get(k).newMemberKeys();
      hashers[k] = KeyColumn.of(keys[k]);
      if (hardened) {
        hashers[k].harden();
      }
    }
  }

  /**
   * The hash of each selected row, by position, in an array that the next call reuses. The high
   * bits are the good ones.
   */
  public long[] hash(Column[] columns, int[] rows, int count) {
    if (hashes.length < count) {
      hashes = new long[count];
    }
    long[] result = hashes;
    Arrays.fill(result, 0, count, 0);
    for (int k = 0; k < keys.length; k++) {
      keys[k].read(columns[k], rows, count);
      hashers[k].hash(hash, keys[k], Batch.ALL, count, result);
    }
    for (int i = 0; i < count; i++) {
      result[i] = KeyHash.finish(result[i]);
    }
    return result;
  }

  /** Words, and for a decimal that has none, a hash of its digits. */
  private LongVector decimals() {
    LongVector words = KeyWords.newVector(KeyType.Basic.DECIMAL, true);
    return new LongVector(
        (column, rows, count, into) -> {
          words.read(column, rows, count);
          for (int i = 0; i < count; i++) {
            long word = words.values()[i];
            if (words.nulls()[i] != 0) {
              into.setNull(i);
            } else if (word == KeyWords.NO_WORD) {
              word =
                  ObjectKeyColumn.addContents(
                      hash, 0, KeyType.Basic.DECIMAL.key(requireNonNull(column.get(rows[i]))));
            }
            into.values()[i] = word;
          }
        });
  }
}
