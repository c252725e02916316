package dev.sieve.runtime.expr.list.membership;

import dev.sieve.runtime.expr.Condition;
import dev.sieve.runtime.expr.list.Items;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.set.Strategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Constant items, indexed to give the {@link Truth} of {@code key IN (items)}. */
sealed interface Membership permits NoItems, ValueMembership, RowMembership {
  static Membership of(Items items, @Nullable Strategy forced) {
    if (items.size() == 0) {
      return new NoItems();
    }
    return items.width() == 1
        ? ValueMembership.of(items, 0, forced)
        : RowMembership.of(items, forced);
  }

  /** The name of the representation. */
  String strategy();

  /** About how much heap it retains. */
  long bytes();

  /** This, with room for whatever one execution adds to it. */
  default Membership open(Execution execution) {
    return this;
  }

  /** Tests one key, given as its fields. */
  byte test(@Nullable Object[] key);

  /** An evaluator for one stream, whose key's fields are in these columns. */
  Condition.Evaluator newEvaluator(List<Integer> columns);
}
