package dev.sieve.runtime.hash;

import dev.sieve.runtime.set.KeyBitmap;
import dev.sieve.runtime.set.PrefilterGate;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.LongUnaryOperator;

/**
 * The array of a hash table with linear probing: a word to a slot, zero if it is free, and at most
 * half full. A lookup so costs about one cache miss.
 *
 * <p>A batch is resolved in rounds: all first candidates are fetched, then all are compared, and
 * only the unresolved rows go on to their next slot. No loop branches on the data, so the cache
 * misses of many rows overlap.
 *
 * <p>A hash has one of four places in its first slot. The screen, with a bit for each place, is a
 * sixteenth of the size, and turns away about nine in ten of the keys that are absent.
 */
final class Slots {
  private static final int PLACE_BITS = 2;
  private static final int SCAN = 256;

  /** A table this small stays in the cache at a quarter full, which saves most second rounds. */
  static final int SMALL = 1 << 14;

  private final long[] words;
  private long[] screen = new long[0];

  /** Creates room for {@code capacity} words. */
  Slots(int capacity) {
    this.words = new long[count(capacity)];
  }

  /** The number of slots that this many words get. */
  static int count(int capacity) {
    return Math.max(2 * capacity, 4 * Math.min(capacity, SMALL));
  }

  static long bytes(int capacity) {
    return ((long) count(capacity) + screenWords(count(capacity))) * Long.BYTES;
  }

  /** The first slot for a place. */
  static int home(int place) {
    return place >>> PLACE_BITS;
  }

  /** An unsigned number in the order of the hash's high half, so that growing is a scan. */
  int place(long hash) {
    return (int) (((hash >>> 32) * words.length) >>> (32 - PLACE_BITS));
  }

  int after(int slot) {
    return (slot + 1) & ((slot + 1 - words.length) >> 31);
  }

  long get(int slot) {
    return words[slot];
  }

  /** Stores a word in the first free slot from its place on, and returns that slot. */
  int put(int place, long word) {
    int slot = home(place);
    while (words[slot] != 0) {
      slot = after(slot);
    }
    set(slot, word);
    return slot;
  }

  void set(int slot, long word) {
    words[slot] = word;
  }

  /** Makes the screen of a finished table. Keeping it while keys come would cost a cache miss. */
  void makeScreen(LongUnaryOperator hashOfWord) {
    long[] bits = new long[screenWords(words.length)];
    forEach(
        slot -> {
          int place = place(hashOfWord.applyAsLong(words[slot]));
          bits[place >>> 6] |= 1L << place;
        });
    screen = bits;
  }

  /** Takes each word for a key, and sets its bit. */
  void addTo(KeyBitmap bitmap) {
    bitmap.addUnlessZero(words);
  }

  /** Goes through the slots that are taken. */
  void forEach(IntConsumer consumer) {
    int[] taken = new int[Math.min(SCAN, words.length)];
    for (int from = 0; from < words.length; from += taken.length) {
      int count = 0;
      for (int slot = from, end = Math.min(words.length, from + SCAN); slot < end; slot++) {
        taken[count] = slot;
        count += (int) ((words[slot] | -words[slot]) >>> 63);
      }
      for (int j = 0; j < count; j++) {
        consumer.accept(taken[j]);
      }
    }
  }

  /** Brings the first slots of a batch into the cache. Its candidates are places. */
  void prefetch(KeyBatch batch) {
    fetch(batch, batch.liveCount, PLACE_BITS);
  }

  /**
   * Writes, for each live position, the first slot whose word has the wanted {@code significant}
   * bits, or {@link IdTable#ABSENT}. The batch's candidates are the places to start from.
   */
  void find(KeyBatch batch, long[] wanted, long significant, int[] found) {
    int[] positions = batch.live;
    int[] candidates = batch.candidates;
    int count = batch.liveCount;
    PrefilterGate gate = batch.screenGate;
    if (gate != null && screen.length > 0 && gate.admits(count)) {
      Arrays.fill(found, 0, batch.size, IdTable.ABSENT);
      count = screen(batch);
      positions = batch.pending;
      gate.report(batch.liveCount, count);
    }
    for (int j = 0; j < count; j++) {
      candidates[j] = home(candidates[j]);
    }
    while (count > 0) {
      fetch(batch, count, 0);
      compare(batch, positions, count, wanted, significant, found);
      count = batch.keepFlagged(positions, count);
      positions = batch.pending;
      for (int j = 0; j < count; j++) {
        candidates[j] = after(candidates[j]);
      }
    }
  }

  private int screen(KeyBatch batch) {
    long[] bits = screen;
    int[] places = batch.candidates;
    byte[] flags = batch.flags;
    for (int j = 0, n = batch.liveCount; j < n; j++) {
      flags[j] = (byte) (bits[places[j] >>> 6] >>> places[j] & 1);
    }
    return batch.keepFlagged(batch.live, batch.liveCount);
  }

  private void fetch(KeyBatch batch, int count, int shift) {
    long[] from = words;
    int[] candidates = batch.candidates;
    long[] fetched = batch.fetched;
    for (int j = 0; j < count; j++) {
      fetched[j] = from[candidates[j] >>> shift];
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

  private static int screenWords(int slots) {
    return slots / (Long.SIZE >> PLACE_BITS) + 1;
  }
}
