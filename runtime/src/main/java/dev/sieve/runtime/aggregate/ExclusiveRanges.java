package dev.sieve.runtime.aggregate;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.LongVector;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * For each segment of some shards, the values of one integer key that no other segment can have.
 */
final class ExclusiveRanges {
  private final List<GroupShard.Segment> segments;
  private final int key;

  /** By segment. Neither end is among those values. */
  private final long[] lows;

  private final long[] highs;

  /** {@code key} is -1 if no key is an integer. */
  ExclusiveRanges(List<GroupShard.Segment> segments, int key, Context context) {
    this.segments = segments;
    this.key = key;
    this.lows = new long[segments.size()];
    this.highs = new long[segments.size()];
    if (key < 0) {
      return;
    }
    long[] least = new long[segments.size()];
    long[] greatest = new long[segments.size()];
    context
        .execution()
        .scheduler()
        .forEach(segments.size(), segment -> measure(segment, least, greatest, context));
    List<Integer> ascending =
        IntStream.range(0, least.length)
            .boxed()
            .sorted(Comparator.comparingLong(segment -> least[segment]))
            .toList();
    long reached = Long.MIN_VALUE;
    for (int i = 0; i < least.length; i++) {
      int segment = ascending.get(i);
      lows[segment] = reached;
      highs[segment] = i + 1 < least.length ? least[ascending.get(i + 1)] : Long.MAX_VALUE;
      reached = Math.max(reached, greatest[segment]);
    }
  }

  /** Keeps, of a batch of one segment's keys, those that another segment may have. */
  Stage.Step screen(int segment) {
    long low = lows[segment];
    long high = highs[segment];
    if (low >= high) {
      return keys -> keys;
    }
    LongVector vector = new LongVector();
    return keys -> {
      vector.read(keys, key);
      long[] values = vector.values();
      int[] positions = new int[keys.size()];
      int count = 0;
      for (int i = 0; i < positions.length; i++) {
        if (values[i] <= low || values[i] >= high || vector.nulls()[i] != 0) {
          positions[count++] = i;
        }
      }
      return keys.keep(positions, count);
    };
  }

  private void measure(int index, long[] least, long[] greatest, Context context) {
    GroupShard.Segment segment = segments.get(index);
    LongVector vector = new LongVector();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int from = segment.from(); from < segment.to(); from += vector.size()) {
      vector.read(segment.keys(from, context.settings().batchSize()), key);
      long[] values = vector.values();
      for (int i = 0; i < vector.size(); i++) {
        if (vector.nulls()[i] == 0) {
          min = Math.min(min, values[i]);
          max = Math.max(max, values[i]);
        }
      }
    }
    least[index] = min;
    greatest[index] = max;
  }
}
