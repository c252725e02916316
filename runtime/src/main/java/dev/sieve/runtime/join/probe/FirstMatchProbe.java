package dev.sieve.runtime.join.probe;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Truth;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether each probe row has a match. With a residual it works in rounds: the first tests one
 * candidate of each row, and each later one twice as many of the rows that are still unsettled.
 */
final class FirstMatchProbe implements Condition.Evaluator {
  private final Candidates candidates;
  private final @Nullable ResidualTester tester;
  private final boolean threeValued;
  private int[] unsettled = new int[0];

  /** If {@code threeValued}, a match that a NULL key let through is UNKNOWN. */
  FirstMatchProbe(Candidates candidates, @Nullable ResidualTester tester, boolean threeValued) {
    this.candidates = candidates;
    this.tester = tester;
    this.threeValued = threeValued;
  }

  @Override
  public void evaluate(Batch batch, byte[] truth) {
    int size = batch.size();
    if (unsettled.length < size) {
      unsettled = new int[size];
    }
    candidates.find(batch);
    Arrays.fill(truth, 0, size, Truth.FALSE);
    // The group without NULLs comes first, so only a later branch of a search can better an
    // UNKNOWN.
    int decided = candidates.isSearching() ? Truth.TRUE : Truth.TRUE | Truth.UNKNOWN;
    for (int group = 0; group < candidates.groupCount(); group++) {
      int[] starts = candidates.starts(group);
      int[] ends = candidates.ends(group);
      int count = 0;
      for (int i = 0; i < size; i++) {
        unsettled[count] = i;
        count += ((starts[i] - ends[i]) & ((truth[i] & decided) - 1)) >>> 31;
      }
      if (tester == null) {
        for (int j = 0; j < count; j++) {
          truth[unsettled[j]] = best(group, unsettled[j]);
        }
      } else {
        for (int stride = 1; count > 0; stride = Math.min(2 * stride, tester.capacity())) {
          count = round(batch, tester, group, count, stride, truth);
        }
      }
    }
  }

  /** Tests up to {@code stride} candidates of each unsettled row, and returns how many stay so. */
  private int round(
      Batch batch, ResidualTester residual, int group, int count, int stride, byte[] truth) {
    int[] starts = candidates.starts(group);
    int[] ends = candidates.ends(group);
    int pairs = 0;
    for (int j = 0; j < count; j++) {
      int i = unsettled[j];
      int taken = Math.min(stride, ends[i] - starts[i]);
      if (pairs + taken > residual.capacity()) {
        settle(batch, residual, group, pairs, truth);
        pairs = 0;
      }
      int end = candidates.take(group, i, residual.buildRows, pairs, pairs + taken, null);
      while (pairs < end) {
        residual.positions[pairs++] = i;
      }
    }
    settle(batch, residual, group, pairs, truth);
    int left = 0;
    for (int j = 0; j < count; j++) {
      int i = unsettled[j];
      unsettled[left] = i;
      left += starts[i] < ends[i] && truth[i] != best(group, i) ? 1 : 0;
    }
    return left;
  }

  private void settle(Batch batch, ResidualTester residual, int group, int pairs, byte[] truth) {
    residual.test(batch, pairs);
    for (int j = 0; j < pairs; j++) {
      int i = residual.positions[j];
      if (residual.truth[j] != Truth.FALSE && truth[i] != best(group, i)) {
        byte found = residual.truth(batch, j);
        truth[i] =
            found == Truth.FALSE ? truth[i] : found == Truth.TRUE ? best(group, i) : Truth.UNKNOWN;
      }
    }
  }

  private byte best(int group, int position) {
    return threeValued && candidates.isByNull(group, position) ? Truth.UNKNOWN : Truth.TRUE;
  }
}
