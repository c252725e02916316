package dev.sieve.runtime.joinfilter;

import dev.sieve.runtime.hash.KeyRows;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.hash.key.KeyHasher;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.vector.KeyType;
import java.util.List;

/**
 * A blocked Bloom filter, for keys of any type and number. A key sets four bits of one word, so a
 * test costs one memory access. About one absent key in a hundred passes.
 */
final class BloomFilter implements KeyScreen {
  private static final int KEYS_PER_WORD = 4;

  private final List<KeyType> types;
  private final KeyHash hash;
  private final long[] words;

  /** Creates the filter of some rows, which have at most {@code keys} distinct keys. */
  BloomFilter(List<KeyType> types, KeyHash hash, KeyRows rows, int keys, Execution execution) {
    this.types = types;
    this.hash = hash;
    this.words = new long[(int) (bytes(keys) / Long.BYTES)];
    KeyHasher hasher = new KeyHasher(types, hash, false);
    rows.forEach(
        execution,
        (from, some, count) -> {
          long[] hashes = hasher.hash(rows.columns(), some, count);
          for (int i = 0; i < count; i++) {
            words[word(hashes[i])] |= bits(hashes[i]);
          }
          return true;
        });
  }

  static long bytes(int keys) {
    return (keys / KEYS_PER_WORD + 8L) * Long.BYTES;
  }

  @Override
  public KeyScreen.Tester newTester() {
    KeyHasher hasher = new KeyHasher(types, hash, false);
    return (keys, rows, count, passes) -> {
      long[] hashes = hasher.hash(keys, rows, count);
      for (int i = 0; i < count; i++) {
        passes[i] = passes(hashes[i]);
      }
    };
  }

  @Override
  public boolean mayHave(Object value) {
    if (types.get(0) == KeyType.Basic.INTEGER
        && (value instanceof Integer || value instanceof Long)) {
      return passes(hash.of(((Number) value).longValue())) != 0;
    }
    return !(types.get(0) == KeyType.Basic.OBJECT && value instanceof String text)
        || passes(hash.of(text.hashCode())) != 0;
  }

  private byte passes(long hashed) {
    long missing = bits(hashed) & ~words[word(hashed)];
    return (byte) (~(missing | -missing) >>> 63);
  }

  private int word(long hashed) {
    return (int) (((hashed >>> 32) * words.length) >>> 32);
  }

  private static long bits(long hashed) {
    return 1L << (hashed >>> 8)
        | 1L << (hashed >>> 14)
        | 1L << (hashed >>> 20)
        | 1L << (hashed >>> 26);
  }
}
