package dev.sieve.runtime.aggregate.frame;

import com.google.common.primitives.Ints;
import dev.sieve.runtime.aggregate.state.Aggregation;
import java.util.Arrays;

/** A list of merges from one state into another, which run in their order. */
final class Merges {
  private int[] from = new int[16];
  private int[] into = new int[16];
  private int count;

  void add(int source, int target) {
    if (count == from.length) {
      from = Arrays.copyOf(from, 2 * count);
      into = Arrays.copyOf(into, 2 * count);
    }
    from[count] = source;
    into[count++] = target;
  }

  int size() {
    return count;
  }

  void reverse() {
    Ints.reverse(from, 0, count);
    Ints.reverse(into, 0, count);
  }

  /** Runs the merges, and empties the list. */
  void run(Aggregation source, Aggregation target) {
    if (count > 0) {
      target.merge(source.states(), from, into, count);
    }
    count = 0;
  }
}
