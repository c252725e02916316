package dev.sieve.runtime.set;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the strategy for a set of integers. The same members always get the same strategy. */
final class Chooser {
  /** Fastest first. The hash table takes what none of these admits. */
  private static final List<Strategy> PREFERENCE =
      List.of(Strategy.RANGE, Strategy.BITMAP, Strategy.ONE_PROBE);

  private Chooser() {}

  static LongSet choose(Members members, @Nullable Strategy forced) {
    if (members.size() == 0) {
      return ChainSet.empty();
    }
    LongSet set = forced == null ? null : tryBuild(forced, members);
    for (int i = 0; set == null && i < PREFERENCE.size(); i++) {
      set = tryBuild(PREFERENCE.get(i), members);
    }
    return set == null ? CuckooSet.build(members) : set;
  }

  /** Returns null if the strategy does not admit the members. */
  private static @Nullable LongSet tryBuild(Strategy strategy, Members members) {
    return switch (strategy) {
      case CHAIN -> ChainSet.tryBuild(members);
      case RANGE -> RangeSet.tryBuild(members);
      case BITMAP -> BitmapSet.tryBuild(members);
      case ONE_PROBE -> OneProbeSet.tryBuild(members);
      case BYTE_INDEX -> ByteIndexSet.tryBuild(members);
      case HASH -> CuckooSet.build(members);
      case BYTES -> null;
    };
  }
}
