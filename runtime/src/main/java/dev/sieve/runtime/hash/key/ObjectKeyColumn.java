package dev.sieve.runtime.hash.key;

import dev.sieve.runtime.memory.ObjectSizes;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.CollatedKey;
import dev.sieve.runtime.vector.ObjectVector;
import dev.sieve.runtime.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stored keys that are objects. Their own hashes, which strings cache, serve until they collide.
 */
final class ObjectKeyColumn implements KeyColumn {
  private @Nullable Object[] values = new Object[0];
  private long valueBytes;
  private boolean hardened;

  @Override
  public void hash(KeyHash hash, Vector keys, int[] positions, int count, long[] hashes) {
    @Nullable Object[] objects = ((ObjectVector) keys).values();
    for (int j = 0; j < count; j++) {
      int i = positions[j];
      hashes[i] = add(hash, hashes[i], objects[i]);
    }
  }

  @Override
  public long hashEntry(KeyHash hash, long running, int entry) {
    return add(hash, running, values[entry]);
  }

  @Override
  public void harden() {
    hardened = true;
  }

  @Override
  public boolean equal(Vector keys, int position, int entry) {
    Object key = ((ObjectVector) keys).values()[position];
    return key instanceof String text
        ? text.equals(values[entry])
        : Objects.equals(key, values[entry]);
  }

  @Override
  public void compare(
      Vector keys, int[] positions, int[] entries, int count, long[] fetched, int[] ids) {
    for (int j = 0; j < count; j++) {
      fetched[j] = values[entries[j]] instanceof String text ? text.length() : 0;
    }
    for (int j = 0; j < count; j++) {
      if (!equal(keys, positions[j], entries[j])) {
        ids[positions[j]] = -1;
      }
    }
  }

  @Override
  public void set(int entry, Vector keys, int position) {
    values[entry] = ((ObjectVector) keys).values()[position];
    // A string is its own key, and is counted with the row that has it.
    valueBytes += values[entry] instanceof String ? 0 : ObjectSizes.of(values[entry]);
  }

  @Override
  public void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  public long bytes(int capacity) {
    return (long) ObjectSizes.REFERENCE * capacity + valueBytes;
  }

  private long add(KeyHash hash, long running, @Nullable Object key) {
    if (key == null) {
      return hash.add(running, NULL_WORD);
    }
    if (!hardened) {
      return hash.add(running, key instanceof String text ? text.hashCode() : key.hashCode());
    }
    return addContents(hash, running, key);
  }

  static long addContents(KeyHash hash, long running, Object key) {
    if (key instanceof List<?> items) {
      long nested = running;
      for (Object item : items) {
        nested = item == null ? hash.add(nested, NULL_WORD) : addContents(hash, nested, item);
      }
      return nested;
    }
    if (key instanceof CollatedKey) {
      return hash.add(running, key.hashCode());
    }
    // Every other kind of key prints alike exactly when it is equal.
    byte[] bytes = BytesVector.encode(key);
    long result = hash.add(running, bytes.length);
    for (byte b : bytes) {
      result = hash.add(result, b);
    }
    return result;
  }
}
