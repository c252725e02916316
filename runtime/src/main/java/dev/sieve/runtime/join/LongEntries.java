package dev.sieve.runtime.join;

import java.util.Arrays;

/** The distinct 64-bit keys of a build. Entries are numbered from 1, and a key's id is one less. */
final class LongEntries {
  private long[] keys = new long[1];
  private int size;

  /** The entry of a null-safe NULL, which has no key. */
  private int nullEntry;

  /** Receives a key and its entry. */
  @FunctionalInterface
  interface KeyConsumer {
    void accept(long key, int entry);
  }

  /** The keys by entry. The array is replaced when it is resized. */
  long[] keys() {
    return keys;
  }

  int size() {
    return size;
  }

  int nullId() {
    return nullEntry - 1;
  }

  /** Adds a key, for which there is room, and returns its entry. */
  int add(long key) {
    keys[++size] = key;
    return size;
  }

  int addNull() {
    if (nullEntry == 0) {
      nullEntry = ++size;
    }
    return nullEntry;
  }

  void resize(int capacity) {
    keys = Arrays.copyOf(keys, capacity);
  }

  /** One bit for each value of a range that holds all the keys. */
  long[] toBitmap(KeyRange range) {
    long[] bits = new long[range.words()];
    for (int entry = 1; entry <= size; entry++) {
      if (entry != nullEntry) {
        long offset = keys[entry] - range.min();
        bits[(int) (offset >>> 6)] |= 1L << offset;
      }
    }
    return bits;
  }

  void forEach(KeyConsumer consumer) {
    for (int entry = 1; entry <= size; entry++) {
      if (entry != nullEntry) {
        consumer.accept(keys[entry], entry);
      }
    }
  }
}
