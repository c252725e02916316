package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.ValueTest;
import java.util.List;

/**
 * Opens a scan with what is known about the wanted rows, and applies the join filters before any
 * other stage.
 */
public record ScanOperator(Scan scan, List<ScanFilter> filters) implements Operator {
  @Override
  public Flow open(Context context) {
    return open(context, List.of());
  }

  @Override
  public Flow open(Context context, List<ValueTest> predicates) {
    Execution execution = context.execution();
    execution.checkStop();
    for (ScanFilter filter : filters) {
      DynamicFilter current = filter.current(execution);
      if (current != null && current.rejectsAll()) {
        return Flow.of(context, () -> null, () -> {});
      }
    }
    Flow flow = scan.open(context, new ScanRequest(predicates, filters));
    filters.forEach(filter -> flow.then(filter.stage(execution, true)));
    return flow;
  }
}
