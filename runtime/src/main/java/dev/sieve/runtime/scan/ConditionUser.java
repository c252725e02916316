package dev.sieve.runtime.scan;

import dev.sieve.runtime.pipeline.Operator;

/** An operator other than a scan that can spare work if it knows which of its rows are wanted. */
public interface ConditionUser {
  /** This operator, beneath a filter that drops the rows which fail a condition. */
  Operator with(ScanCondition condition);
}
