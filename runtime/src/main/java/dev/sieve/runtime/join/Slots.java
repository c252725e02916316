package dev.sieve.runtime.join;

/**
 * The array of a hash table with linear probing: a word to a slot, zero if it is free, and at most
 * half full. A lookup so costs about one cache miss.
 *
 * <p>A batch is resolved in rounds: all first candidates are fetched, then all are compared, and
 * only the unresolved rows go on to their next slot. No loop branches on the data, so the cache
 * misses of many rows overlap.
 */
final class Slots {
  private final long[] words;

  /** Creates room for {@code capacity} words. */
  Slots(int capacity) {
    this.words = new long[count(capacity)];
  }

  /** The number of slots that this many words get. */
  static int count(int capacity) {
    return 2 * capacity;
  }

  long[] words() {
    return words;
  }

  /** The first slot for a hash. Slots follow the order of its high half, so growing is a scan. */
  int home(long hash) {
    return (int) ((hash >>> 32) * words.length >>> 32);
  }

  int after(int slot) {
    return (slot + 1) & ((slot + 1 - words.length) >> 31);
  }

  /** Stores a word that is not there yet, and returns its slot. */
  int put(long hash, long word) {
    int slot = home(hash);
    while (words[slot] != 0) {
      slot = after(slot);
    }
    words[slot] = word;
    return slot;
  }

  /** Lists the taken slots among the {@code into.length} from {@code from} on, and counts them. */
  int taken(int from, int[] into) {
    int count = 0;
    for (int slot = from, end = Math.min(words.length, from + into.length); slot < end; slot++) {
      into[count] = slot;
      count += (int) ((words[slot] | -words[slot]) >>> 63);
    }
    return count;
  }

  /** Reads the first candidates of a batch, which also brings them into the cache. */
  void fetch(KeyBatch batch, int count) {
    long[] from = words;
    int[] candidates = batch.candidates;
    long[] fetched = batch.fetched;
    for (int j = 0; j < count; j++) {
      fetched[j] = from[candidates[j]];
    }
  }

  /**
   * Finds, for each live position, the first slot from its candidate on whose word has the wanted
   * {@code significant} bits. Writes that slot, or {@link KeyTable#ABSENT}.
   */
  void find(KeyBatch batch, long[] wanted, long significant, int[] found) {
    int[] positions = batch.live;
    int[] candidates = batch.candidates;
    int count = batch.liveCount;
    while (count > 0) {
      fetch(batch, count);
      compare(batch, positions, count, wanted, significant, found);
      count = batch.keepFlagged(positions, count);
      positions = batch.pending;
      for (int j = 0; j < count; j++) {
        candidates[j] = after(candidates[j]);
      }
    }
  }

  /** Takes each candidate that agrees, and flags those that hold something else. */
  private static void compare(
      KeyBatch batch, int[] positions, int count, long[] wanted, long significant, int[] found) {
    long[] fetched = batch.fetched;
    int[] candidates = batch.candidates;
    byte[] flags = batch.flags;
    for (int j = 0; j < count; j++) {
      long word = fetched[j];
      int i = positions[j];
      long difference = (word ^ wanted[i]) & significant;
      long taken = word | -word;
      long differs = difference | -difference;
      found[i] = candidates[j] | (int) ((differs | ~taken) >> 63);
      flags[j] = (byte) ((differs & taken) >>> 63);
    }
  }
}
