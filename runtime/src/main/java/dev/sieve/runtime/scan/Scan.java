package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;

/**
 * Reads a table: of rows, of Arrow vectors, or in a remote database. Its columns are fixed when the
 * plan is compiled. The predicates and the join filters are handed down as it opens.
 */
@FunctionalInterface
public interface Scan extends Operator {
  Flow open(Context context, ScanRequest request);

  @Override
  default Flow open(Context context) {
    return open(context, ScanRequest.ALL_ROWS);
  }
}
