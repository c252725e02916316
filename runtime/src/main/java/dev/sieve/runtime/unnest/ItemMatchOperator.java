package dev.sieve.runtime.unnest;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.Stage;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns the items that have passed a filter, and the {@linkplain UnnestOperator end markers} of
 * their rows, into an outer, a semi or an anti join. It drops the marker's column, which is the
 * last.
 */
public record ItemMatchOperator(Operator input, int marker, Kind kind) implements Operator {
  /** The join, which tells whether items are kept, and which rows' markers are. */
  public enum Kind {
    LEFT,
    SEMI,
    ANTI
  }

  @Override
  public Flow open(Context context) {
    return input.open(context).then(Stage.of(Matcher::new));
  }

  /** A row's items and its marker are in one morsel, and so in one stream. */
  private final class Matcher implements Stage.Step {
    private final LongVector ends = new LongVector();
    private boolean matched;

    @Override
    public @Nullable Batch apply(Batch batch) {
      ends.read(batch, marker);
      int[] kept = new int[batch.size()];
      int count = 0;
      for (int i = 0; i < kept.length; i++) {
        boolean end = ends.values()[i] != 0;
        kept[count] = i;
        count += (end ? matched == (kind == Kind.SEMI) : kind == Kind.LEFT) ? 1 : 0;
        matched = !end;
      }
      Batch rows = batch.keep(kept, count);
      return rows == null ? null : rows.withColumns(Arrays.copyOf(rows.columns(), marker));
    }
  }
}
