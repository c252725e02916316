package dev.sieve.runtime.range;

import java.util.ArrayList;
import java.util.List;

/**
 * Words, with the least of each block of them, and of each block of blocks. It finds the previous
 * word that is at most a limit in logarithmic time.
 *
 * <p>Threads may search and remove at once. A removal only raises words, so a stale one costs a
 * look and hides nothing.
 */
final class MinTree {
  private static final int BLOCK_BITS = 4;
  private static final int LAST_IN_BLOCK = (1 << BLOCK_BITS) - 1;

  private final long[][] levels;

  /** Takes the array over. */
  MinTree(long[] words) {
    List<long[]> all = new ArrayList<>(List.of(words));
    for (long[] below = words; below.length > 1; ) {
      long[] above = new long[(below.length + LAST_IN_BLOCK) >>> BLOCK_BITS];
      for (int block = 0; block < above.length; block++) {
        above[block] = least(below, block);
      }
      all.add(above);
      below = above;
    }
    this.levels = all.toArray(long[][]::new);
  }

  /** The last place from {@code start} to {@code at} whose word is at most the limit, or -1. */
  int previous(int start, int at, long limit) {
    int level = 0;
    int node = at;
    while (node >= start >>> (BLOCK_BITS * level)) {
      if (levels[level][node] <= limit) {
        if (level == 0) {
          return node;
        }
        level--;
        node = Math.min(node << BLOCK_BITS | LAST_IN_BLOCK, levels[level].length - 1);
      } else if ((node & LAST_IN_BLOCK) == 0 && node > 0) {
        level++;
        node = (node >>> BLOCK_BITS) - 1;
      } else {
        node--;
      }
    }
    return -1;
  }

  /** Gives a place the greatest word. */
  void remove(int place) {
    levels[0][place] = Long.MAX_VALUE;
    for (int level = 1, node = place; level < levels.length; level++) {
      node >>>= BLOCK_BITS;
      long least = least(levels[level - 1], node);
      if (levels[level][node] == least) {
        return;
      }
      levels[level][node] = least;
    }
  }

  private static long least(long[] words, int block) {
    long least = Long.MAX_VALUE;
    int from = block << BLOCK_BITS;
    for (int at = from, end = Math.min(words.length, from + LAST_IN_BLOCK + 1); at < end; at++) {
      least = Math.min(least, words[at]);
    }
    return least;
  }
}
