package dev.sieve.runtime.set;

import org.jspecify.annotations.Nullable;

/** Gives the members of a set of integers different numbers, from 0 to below a small bound. */
public final class LongNumbering {
  private final long min;
  private final long bound;

  /** Numbers a member by its slot, if the members are too far apart to count from the least. */
  private final @Nullable DisplacedSet table;

  /**
   * Numbers at least one value, by its distance from the least if that is below {@code maxSpan}.
   */
  public LongNumbering(long[] values, long maxSpan) {
    Members members = Members.of(values, Long.BYTES);
    this.min = members.min();
    this.table = members.span() < maxSpan ? null : DisplacedSet.build(members);
    this.bound = table == null ? members.span() + 1 : table.slots();
  }

  public long bound() {
    return bound;
  }

  public long bytes() {
    return table == null ? Footprint.OBJECT : table.bytes();
  }

  /** The number of a member. */
  public long of(long member) {
    return table == null ? member - min : table.slot(member);
  }

  /**
   * Appends the number of each key to its word, as one more digit. A key that has a member's number
   * is that member, and the word of one that has no number becomes negative, and stays so.
   */
  public void append(long[] keys, int count, long[] words) {
    if (table != null) {
      table.appendSlots(keys, count, words);
      return;
    }
    long least = min;
    long radix = bound;
    for (int i = 0; i < count; i++) {
      long number = keys[i] - least;
      long word = words[i];
      words[i] = (word * radix + number) | ((word | number | (radix - 1 - number)) >> 63);
    }
  }
}
