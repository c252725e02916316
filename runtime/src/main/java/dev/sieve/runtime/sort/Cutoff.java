package dev.sieve.runtime.sort;

import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The worst {@linkplain Ranks rank} that the first key of a row in the top N can still have. The
 * thread of the top-N lowers it, and any thread drops the rows beyond it.
 */
final class Cutoff implements DynamicFilter {
  private final SortKey key;
  private volatile long worst = Long.MAX_VALUE;

  Cutoff(SortKey key) {
    this.key = key;
  }

  void lowerTo(long rank) {
    if (rank < worst) {
      worst = rank;
    }
  }

  @Override
  public Stage.Step newStep(List<Integer> columns, boolean mayPause) {
    Test test = new Test();
    return batch -> test.apply(batch, columns.get(0), Long.MAX_VALUE);
  }

  /** One thread's test of batches. */
  final class Test {
    private final Ranks ranks = new Ranks(key);
    private int[] positions = new int[0];

    /**
     * Drops the rows beyond the cutoff.
     *
     * @param enough this many of the batch's own rows lower the cutoff, which keeps an input that
     *     comes in the reverse order from passing whole
     */
    @Nullable Batch apply(Batch batch, int column, long enough) {
      int size = batch.size();
      if (worst == Long.MAX_VALUE && size <= enough) {
        return batch;
      }
      if (positions.length < size) {
        positions = new int[size];
      }
      long[] values = ranks.of(batch.column(column), batch.rows(), size);
      int count = select(values, size);
      if (count > enough) {
        long[] passed = new long[count];
        Arrays.setAll(passed, i -> values[positions[i]]);
        Arrays.sort(passed);
        lowerTo(passed[(int) enough - 1]);
        count = select(values, size);
      }
      return batch.keep(positions, count);
    }

    long rankOf(@Nullable Object value) {
      return ranks.of(value);
    }

    private int select(long[] values, int size) {
      long limit = worst;
      int count = 0;
      for (int i = 0; i < size; i++) {
        if (values[i] <= limit) {
          positions[count++] = i;
        }
      }
      return count;
    }
  }
}
