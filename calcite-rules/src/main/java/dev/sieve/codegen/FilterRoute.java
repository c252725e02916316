package dev.sieve.codegen;

import dev.sieve.runtime.scan.ScanFilter;
import java.util.List;

/**
 * A join filter on its way down a plan.
 *
 * @param beneathWork whether it has passed a join or a grouping, whose work it so spares
 */
record FilterRoute(ScanFilter filter, boolean beneathWork) {
  List<Integer> columns() {
    return filter.columns();
  }

  FilterRoute on(List<Integer> columns, boolean passesWork) {
    return new FilterRoute(new ScanFilter(filter.channel(), columns), beneathWork || passesWork);
  }

  /** Ends the route at an operator that applies the filter. */
  ScanFilter end(boolean sourceSkipsRows) {
    filter.channel().route(beneathWork || sourceSkipsRows);
    return filter;
  }
}
