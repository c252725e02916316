package dev.sieve.runtime.set;

import static dev.sieve.runtime.set.Strategy.BITMAP;
import static dev.sieve.runtime.set.Strategy.CHAIN;
import static dev.sieve.runtime.set.Strategy.ONE_PROBE;
import static dev.sieve.runtime.set.Strategy.RANGE;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the strategy for a set of integers. The same members always get the same strategy.
 *
 * <p>The order and the thresholds come from the sweeps in docs/kernels.md. They show the hash table
 * ahead of the byte index at every size, so the byte index runs only when it is forced.
 */
final class Chooser {
  /** A chain of two is faster than one table lookup, and a longer one is slower. */
  static final int MAX_CHAIN = 2;

  /**
   * Up to here a one-probe table nearly always needs no multiplication, and then beats the bitmap.
   * Beyond, the two are about as fast, and the bitmap is quicker to build.
   */
  static final int MAX_SHORT = 16;

  private Chooser() {}

  static LongSet choose(Members members, @Nullable Strategy forced) {
    if (members.size() == 0) {
      return ChainSet.empty();
    }
    LongSet set = forced == null ? null : tryBuild(forced, members);
    List<Strategy> preference = preference(members.size());
    for (int i = 0; set == null && i < preference.size(); i++) {
      set = tryBuild(preference.get(i), members);
    }
    return set == null ? DisplacedSet.build(members) : set;
  }

  /** Fastest first. The hash table takes what none of these admits. */
  private static List<Strategy> preference(int size) {
    if (size <= MAX_CHAIN) {
      return List.of(RANGE, CHAIN);
    }
    return size <= MAX_SHORT ? List.of(RANGE, ONE_PROBE) : List.of(RANGE, BITMAP, ONE_PROBE);
  }

  /** Returns null if the strategy does not admit the members. */
  private static @Nullable LongSet tryBuild(Strategy strategy, Members members) {
    return switch (strategy) {
      case CHAIN -> ChainSet.tryBuild(members);
      case RANGE -> RangeSet.tryBuild(members);
      case BITMAP -> BitmapSet.tryBuild(members);
      case ONE_PROBE -> OneProbeSet.tryBuild(members);
      case BYTE_INDEX -> ByteIndexSet.tryBuild(members);
      case HASH -> DisplacedSet.build(members);
      case BYTES -> null;
    };
  }
}
