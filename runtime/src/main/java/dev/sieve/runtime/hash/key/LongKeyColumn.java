package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.vector.LongVector;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;

/** Stored keys of 64 bits. */
final class LongKeyColumn implements KeyColumn {
  private long[] values = new long[0];
  private byte[] nulls = new byte[0];

  @Override
  public void hash(KeyHash hash, Vector keys, int[] positions, int count, long[] hashes) {
    long[] longs = ((LongVector) keys).values();
    byte[] isNull = keys.nulls();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      hashes[i] = hash.add(hashes[i], isNull[i] == 0 ? longs[i] : NULL_WORD);
    }
  }

  @Override
  public long hashEntry(KeyHash hash, long running, int entry) {
    return hash.add(running, nulls[entry] == 0 ? values[entry] : NULL_WORD);
  }

  @Override
  public boolean equal(Vector keys, int position, int entry) {
    return keys.nulls()[position] == nulls[entry]
        && (((LongVector) keys).values()[position] == values[entry] || nulls[entry] != 0);
  }

  @Override
  public void compare(
      Vector keys, int[] positions, int[] entries, int count, long[] fetched, int[] ids) {
    for (int j = 0; j < count; j++) {
      fetched[j] = values[entries[j]];
    }
    long[] longs = ((LongVector) keys).values();
    byte[] isNull = keys.nulls();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      int entry = entries[j];
      long difference = ((longs[i] ^ fetched[j]) & (nulls[entry] - 1)) | (isNull[i] ^ nulls[entry]);
      ids[i] |= (int) ((difference | -difference) >> 63);
    }
  }

  @Override
  public void set(int entry, Vector keys, int position) {
    values[entry] = ((LongVector) keys).values()[position];
    nulls[entry] = keys.nulls()[position];
  }

  @Override
  public void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
    nulls = Arrays.copyOf(nulls, capacity);
  }

  @Override
  public long bytes(int capacity) {
    return (Long.BYTES + 1L) * capacity;
  }
}
