package dev.sieve.runtime.set;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Searches for the displacements of a {@link DisplacedSet}. The fullest buckets go first, while
 * most slots are free, and buckets of one member fill the gaps.
 */
final class Placement {
  /** A fuller bucket shows that the multiplier is a poor one for these members. */
  private static final int MAX_BUCKET = 24;

  /** Displacements tried for one bucket. Two or three are usually enough. */
  private static final int MAX_TRIES = 256;

  private final int mask;

  /** The homes of bucket {@code b} are {@code homes[starts[b]..starts[b + 1])}. */
  private final int[] starts;

  private final int[] homes;
  private final boolean[] taken;
  private final int fullest;

  Placement(long[] values, DisplacedSet.Hash hash) {
    int slots = 1 << hash.bits();
    mask = slots - 1;
    taken = new boolean[slots];
    starts = new int[slots + 1];
    int most = 0;
    for (long value : values) {
      most = Math.max(most, ++starts[hash.bucket(value)]);
    }
    fullest = most;
    for (int bucket = 0; bucket < slots; bucket++) {
      starts[bucket + 1] += starts[bucket];
    }
    homes = new int[values.length];
    for (long value : values) {
      homes[--starts[hash.bucket(value)]] = hash.home(value) & mask;
    }
  }

  /** Returns each bucket's displacement, or null if this hash does not separate the members. */
  int @Nullable [] displacements(RandomGenerator random) {
    if (fullest > MAX_BUCKET) {
      return null;
    }
    int[] displacements = new int[taken.length];
    for (int size = fullest; size > 1; size--) {
      for (int bucket = 0; bucket <= mask; bucket++) {
        if (size(bucket) == size && !place(bucket, displacements, random)) {
          return null;
        }
      }
    }
    fillGaps(displacements);
    return displacements;
  }

  private int size(int bucket) {
    return starts[bucket + 1] - starts[bucket];
  }

  private boolean place(int bucket, int[] displacements, RandomGenerator random) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      displacements[bucket] = random.nextInt() & mask;
      if (takeAll(bucket, displacements[bucket])) {
        return true;
      }
    }
    return false;
  }

  /** Takes a slot for every member of the bucket, or for none. */
  private boolean takeAll(int bucket, int displacement) {
    for (int i = starts[bucket]; i < starts[bucket + 1]; i++) {
      if (taken[homes[i] ^ displacement]) {
        for (int undone = starts[bucket]; undone < i; undone++) {
          taken[homes[undone] ^ displacement] = false;
        }
        return false;
      }
      taken[homes[i] ^ displacement] = true;
    }
    return true;
  }

  private void fillGaps(int[] displacements) {
    int gap = 0;
    for (int bucket = 0; bucket <= mask; bucket++) {
      if (size(bucket) == 1) {
        while (taken[gap]) {
          gap++;
        }
        displacements[bucket] = homes[starts[bucket]] ^ gap++;
      }
    }
  }
}
