package dev.sieve.runtime.hash;

import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.hash.key.KeyHasher;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import dev.sieve.runtime.vector.KeyType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Splits the rows of one stream by the hash of their keys. Partitioners with the same types, number
 * of partitions and level agree. Each level has a hash function of its own, so a partition can be
 * split again.
 */
public final class Partitioner {
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  /** Keys that are still together at this level may be objects whose own hash codes collide. */
  private static final int HARDENED_LEVEL = 2;

  private final KeyHasher hasher;
  private final int[] keyColumns;
  private final int partitions;

  public Partitioner(List<KeyType> types, int[] keyColumns, int partitions, int level) {
    KeyHash hash = new KeyHash(new SplittableRandom(SEED + level).nextLong() | 1);
    this.hasher = new KeyHasher(types, hash, level >= HARDENED_LEVEL);
    this.keyColumns = keyColumns;
    this.partitions = partitions;
  }

  /** Writes the partition of each position of a batch. */
  public void assign(Batch batch, int[] into) {
    Column[] keys = new Column[keyColumns.length];
    Arrays.setAll(keys, k -> batch.column(keyColumns[k]));
    long[] hashes = hasher.hash(keys, batch.rows(), batch.size());
    for (int i = 0, n = batch.size(); i < n; i++) {
      into[i] = (int) (((hashes[i] >>> 32) * partitions) >>> 32);
    }
  }
}
