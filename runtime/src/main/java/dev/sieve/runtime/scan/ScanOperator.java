package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import dev.sieve.runtime.pipeline.Execution;
import dev.sieve.runtime.pipeline.Flow;
import dev.sieve.runtime.pipeline.Operator;
import dev.sieve.runtime.pipeline.ValueTest;
import java.util.List;
import java.util.stream.Stream;

/**
 * Opens a scan with what is known about the wanted rows, and applies the join filters before any
 * other stage.
 */
public record ScanOperator(Scan scan, List<ScanFilter> filters, List<ScanCondition> conditions)
    implements Operator {
  public ScanOperator(Scan scan, List<ScanFilter> filters) {
    this(scan, filters, List.of());
  }

  /** This scan, told of one more condition that is tested above it. */
  public ScanOperator with(ScanCondition condition) {
    return new ScanOperator(
        scan, filters, Stream.concat(conditions.stream(), Stream.of(condition)).toList());
  }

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
    Flow flow = scan.open(context, new ScanRequest(predicates, filters, conditions));
    // A source of single rows has tested them itself, where that is cheap.
    filters.forEach(filter -> flow.then(filter.stage(execution, true).orIn(loop -> {})));
    return flow;
  }
}
