package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;

/** Applies a join filter to the output of an operator that is no scan. */
public record DynamicFilterOperator(Operator input, ScanFilter filter, boolean mayPause)
    implements Operator {
  @Override
  public Flow open(Context context) {
    return input.open(context).then(filter.stage(context.execution(), mayPause));
  }
}
