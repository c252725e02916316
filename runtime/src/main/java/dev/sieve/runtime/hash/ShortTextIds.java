package dev.sieve.runtime.hash;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.Resource;
import dev.sieve.runtime.hash.key.KeyHash;
import dev.sieve.runtime.memory.MemoryBudget;
import dev.sieve.runtime.vector.BytesVector;
import dev.sieve.runtime.vector.Column;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the ids of short strings for a table in which most rows bring a known key. A slot holds
 * the string itself, so a row costs one cache miss and no loop, where the table takes three misses.
 * It is optional: it gives up when memory is short, or when it knows too few of the rows.
 */
final class ShortTextIds implements Resource {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /**
   * A slot has two words of text, and a third with four more bytes, the length plus one, and the
   * id.
   */
  private static final int SLOT_WORDS = 3;

  private static final int MAX_LENGTH = 2 * Long.BYTES + Integer.BYTES;
  private static final int ID_BITS = 27;
  private static final long ID_MASK = (1L << ID_BITS) - 1;
  private static final int FIRST_SLOTS = 1 << 8;

  /** These take 6 MiB, and are at most half full. */
  private static final int MAX_SLOTS = 1 << 18;

  /** It gives up once it has failed to keep this many more strings than it has found. */
  private static final int MAX_DEFICIT = 1 << 12;

  /** By length and word. */
  private static final long[] MASKS =
      IntStream.range(0, SLOT_WORDS * (MAX_LENGTH + 2))
          .mapToLong(i -> mask(i / SLOT_WORDS, i % SLOT_WORDS))
          .toArray();

  private final MemoryBudget budget;
  private final KeyHash hash = KeyHash.random();
  private final BytesVector text = new BytesVector();

  /** Null once it has given up, which the budget may have it do from another thread. */
  private volatile long @Nullable [] table = new long[0];

  private @Nullable Resource memory;
  private int size;
  private long deficit;

  /** The words of a batch's strings, as in a slot, and where each belongs. */
  private long[] words = new long[0];

  private int[] homes = new int[0];
  private long[] fetched = new long[0];

  ShortTextIds(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Writes the id of each row, and asks the resolver for those that it does not know. */
  void find(Column column, int[] rows, int count, int[] ids, EntryIds.Resolver resolver) {
    long[] slots = table;
    if (slots != null && slots.length == 0) {
      slots = grow(slots);
    }
    if (slots == null) {
      resolver.resolve(rows, count, ids);
      return;
    }
    read(column, rows, count, slots.length / SLOT_WORDS - 1);
    int misses = probe(slots, count, ids);
    deficit -= count - misses;
    if (misses > 0) {
      learn(slots, rows, misses, ids, resolver);
    }
  }

  @Override
  public void close() {
    table = null;
    if (memory != null) {
      memory.close();
    }
  }

  private void read(Column column, int[] rows, int count, int mask) {
    if (homes.length < count) {
      words = new long[SLOT_WORDS * count];
      homes = new int[count];
      fetched = new long[count];
    }
    text.read(column, rows, count);
    byte[] data = text.data();
    int[] starts = text.starts();
    int[] ends = text.ends();
    byte[] nulls = text.nulls();
    int last = data.length - Long.BYTES;
    for (int i = 0; i < count; i++) {
      int start = starts[i];
      // A branch on the length would be mispredicted for most columns.
      int excess = ends[i] - start - (MAX_LENGTH + 1);
      int length = (MAX_LENGTH + 1 + (excess & (excess >> 31))) & (nulls[i] - 1);
      long a = (long) WORD.get(data, start) & MASKS[SLOT_WORDS * length];
      long b =
          (long) WORD.get(data, Math.min(start + Long.BYTES, last))
              & MASKS[SLOT_WORDS * length + 1];
      long c =
          (long) WORD.get(data, Math.min(start + 2 * Long.BYTES, last))
              & MASKS[SLOT_WORDS * length + 2];
      // NULL has a length that no string has. So has a string that is too long, which is never
      // kept.
      int code = length + 1 + nulls[i] * (MAX_LENGTH + 2);
      long tag = c << Integer.SIZE | (long) code << ID_BITS;
      words[SLOT_WORDS * i] = a;
      words[SLOT_WORDS * i + 1] = b;
      words[SLOT_WORDS * i + 2] = tag;
      homes[i] = home(a, b, tag, mask);
    }
  }

  /**
   * Returns the number of rows that it does not know, and leaves their positions in {@link #homes}.
   */
  private int probe(long[] slots, int count, int[] ids) {
    // With nothing else in this loop, many misses of the cache are under way at once.
    for (int i = 0; slots.length > SLOT_WORDS * FIRST_SLOTS * 16 && i < count; i++) {
      fetched[i] = slots[homes[i]] + slots[homes[i] + 2];
    }
    int misses = 0;
    for (int i = 0; i < count; i++) {
      long entry = slots[slotOf(slots, homes[i], words, SLOT_WORDS * i) + 2];
      ids[i] = (int) (entry & ID_MASK);
      if (entry == 0) {
        homes[misses++] = i;
      }
    }
    return misses;
  }

  private void learn(long[] known, int[] rows, int misses, int[] ids, EntryIds.Resolver resolver) {
    int[] missed = new int[misses];
    Arrays.setAll(missed, j -> rows[homes[j]]);
    int[] found = new int[misses];
    resolver.resolve(missed, misses, found);
    long[] slots = known;
    for (int j = 0; j < misses; j++) {
      int at = SLOT_WORDS * homes[j];
      ids[homes[j]] = found[j];
      if (slots != null
          && 2 * SLOT_WORDS * size >= slots.length
          && slots.length < SLOT_WORDS * MAX_SLOTS) {
        slots = grow(slots);
      }
      boolean fits =
          (int) words[at + 2] >>> ID_BITS != MAX_LENGTH + 2 && found[j] >= 0 && found[j] <= ID_MASK;
      if (slots != null && fits && 2 * size < MAX_SLOTS) {
        words[at + 2] |= found[j];
        size += put(slots, words, at) ? 1 : 0;
      } else {
        deficit++;
      }
    }
    deficit = Math.max(deficit, -MAX_DEFICIT);
    if (deficit > MAX_DEFICIT) {
      close();
    }
  }

  private long @Nullable [] grow(long[] old) {
    int length = Math.max(SLOT_WORDS * FIRST_SLOTS, 4 * old.length);
    close();
    memory = budget.reserveOptional((long) Long.BYTES * length, () -> table = null);
    if (memory == null) {
      return null;
    }
    long[] slots = new long[length];
    for (int at = 0; at < old.length; at += SLOT_WORDS) {
      if (old[at + 2] != 0) {
        put(slots, old, at);
      }
    }
    table = slots;
    return slots;
  }

  /** Copies a slot's words into the table, and returns whether it lacked them. */
  private boolean put(long[] slots, long[] from, int at) {
    int home = home(from[at], from[at + 1], from[at + 2] & ~ID_MASK, slots.length / SLOT_WORDS - 1);
    int slot = slotOf(slots, home, from, at);
    boolean empty = slots[slot + 2] == 0;
    slots[slot] = from[at];
    slots[slot + 1] = from[at + 1];
    slots[slot + 2] = from[at + 2];
    return empty;
  }

  /** The slot that has a string, or the empty one in which it belongs. */
  private static int slotOf(long[] slots, int home, long[] from, int at) {
    int slot = home;
    while (((slots[slot] ^ from[at])
                | (slots[slot + 1] ^ from[at + 1])
                | (slots[slot + 2] ^ from[at + 2]) >>> ID_BITS)
            != 0
        && slots[slot + 2] != 0) {
      slot = slot + SLOT_WORDS == slots.length ? 0 : slot + SLOT_WORDS;
    }
    return slot;
  }

  private int home(long a, long b, long tag, int mask) {
    long mixed = hash.add(hash.add(tag * hash.multiplier(), a), b);
    return SLOT_WORDS * ((int) (KeyHash.finish(mixed) >>> 40) & mask);
  }

  /** The bits of one of its words that a string of some length fills. */
  private static long mask(int length, int word) {
    int bytes =
        Ints.constrainToRange(Math.min(length, MAX_LENGTH) - Long.BYTES * word, 0, Long.BYTES);
    return ~(-1L << (4 * bytes) << (4 * bytes));
  }
}
