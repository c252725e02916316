package dev.sieve.runtime.set;

import dev.sieve.runtime.vector.Positions;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * A set of rows of longs. A row is hashed to one word, with its last field added at the end, and no
 * two members share a word. A set of those words turns most keys away. For a key that passes, the
 * word and the other fields settle the last field, so only those are compared.
 */
public final class LongRowSet {
  private final long base;
  private final LongSet words;
  private final DisplacedSet slots;

  /** For each field but the last, the value of the member in each slot. */
  private final long[][] fields;

  private LongRowSet(long base, Members words, int width) {
    this.base = base;
    this.words = Chooser.choose(words, null);
    this.slots = this.words instanceof DisplacedSet same ? same : DisplacedSet.build(words);
    this.fields = new long[width - 1][slots.slots()];
  }

  /** The set of at least one row, given as an array for each field. Rows may repeat. */
  public static LongRowSet of(long[][] columns) {
    int count = columns[0].length;
    long[] words = new long[count];
    while (true) {
      long base = ThreadLocalRandom.current().nextLong() | 1;
      pack(columns, count, base, words);
      LongRowSet set = new LongRowSet(base, Members.of(words, Long.BYTES), columns.length);
      if (set.fill(columns, words)) {
        return set;
      }
    }
  }

  /** Returns false if two different rows have one word. */
  private boolean fill(long[][] columns, long[] packed) {
    for (int field = 0; field < fields.length; field++) {
      for (int row = 0; row < packed.length; row++) {
        fields[field][slots.slot(packed[row])] = columns[field][row];
      }
    }
    return IntStream.range(0, packed.length).allMatch(row -> matches(columns, row, packed[row]));
  }

  private static void pack(long[][] columns, int count, long base, long[] words) {
    // A number and its negative mix to neighbouring words, whatever the base.
    long seed = Long.reverse(base);
    long[] sofar = columns[0];
    for (int field = 1; field < columns.length; field++) {
      long[] next = columns[field];
      for (int i = 0; i < count; i++) {
        words[i] = Bits.mix(sofar[i] + seed, base) + next[i];
      }
      sofar = words;
    }
  }

  private boolean matches(long[][] columns, int row, long word) {
    int slot = slots.slot(word);
    long difference = 0;
    for (int field = 0; field < fields.length; field++) {
      difference |= fields[field][slot] ^ columns[field][row];
    }
    return difference == 0;
  }

  /** About how much heap the set retains. */
  public long bytes() {
    return words.bytes() + slots.bytes() + fields.length * Footprint.of(fields[0]);
  }

  /** Tests the batches of one stream. */
  public final class Tester {
    private long[] packed = new long[0];
    private int[] passed = new int[0];

    /**
     * Sets each of the first {@code count} hits to 1 if its row is a member, and otherwise to 0.
     */
    public void test(long[][] columns, int count, byte[] hits) {
      if (packed.length < count) {
        packed = new long[count];
        passed = new int[count];
      }
      pack(columns, count, base, packed);
      words.test(packed, count, hits);
      for (int i = 0, found = Positions.of(hits, count, 1, passed); i < found; i++) {
        int row = passed[i];
        if (!matches(columns, row, packed[row])) {
          hits[row] = 0;
        }
      }
    }
  }
}
