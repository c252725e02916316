package dev.sieve.runtime.aggregate.function;

import dev.sieve.runtime.aggregate.state.Accumulators;
import dev.sieve.runtime.aggregate.state.AggregateFunction;
import dev.sieve.runtime.sort.ValueOrder;
import dev.sieve.runtime.vector.Batch;
import dev.sieve.runtime.vector.Column;
import java.util.function.Function;

/** ARG_MIN or ARG_MAX: the value in the first row that has the least or the greatest key. */
public record ArgExtreme(Argument value, Argument key, ValueOrder order, boolean greatest)
    implements AggregateFunction.Mergeable {
  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Function<Batch, Column> prepare(Accumulators accumulators) {
    return accumulators.get(
            this,
            BestRow.class,
            () ->
                new BestRow(
                    accumulators.states(), key, order, greatest, value, BestRow.INPUT_ORDER))
        ::result;
  }
}
