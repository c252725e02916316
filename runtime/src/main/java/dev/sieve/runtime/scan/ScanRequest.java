package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.ValueTest;
import java.util.List;

/**
 * What the operators above a scan tell it about the rows that they want. The scan may use any of it
 * to read less, and may ignore it: every row is tested again.
 *
 * @param predicates follow from the query's conditions
 * @param filters follow from the joins' builds, and from the cut-off of a top-N
 * @param conditions the query's conditions as data
 */
public record ScanRequest(
    List<ValueTest> predicates, List<ScanFilter> filters, List<ScanCondition> conditions) {
  public static final ScanRequest ALL_ROWS = new ScanRequest(List.of(), List.of(), List.of());
}
