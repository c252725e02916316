package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.ValueSet;
import java.util.Map;

/** What a filter above a scan asks of the scan's columns. It is part of a prepared plan. */
@FunctionalInterface
public interface ScanCondition {
  /** For some columns, the values that every row which passes has there in one run. */
  Map<Integer, ValueSet> wanted(Context context);
}
